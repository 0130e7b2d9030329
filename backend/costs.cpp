#include "backend/costs.h"

#include <numeric>

#include "backend/architecture.h"

namespace miser::machine {
namespace {

void count_read(Tally& cost, Location from, Type type) {
  if (from.kind == Location::Kind::spill) {
    ++cost[Work::reloads];
  } else if (from.is_memory() || (from.is_constant() && type == Type::floating)) {
    ++cost[Work::loads];
  }
}

Tally cost_of_move(Location from, Location to, Type type) {
  Tally cost;
  if (from == to) return cost;
  count_read(cost, from, type);
  if (to.is_memory()) ++cost[to.kind == Location::Kind::spill ? Work::spills : Work::stores];
  if (cost.instructions() == 0) ++cost[Work::moves];
  return cost;
}

Work class_of(const Instr& instr) {
  if (has_callee(instr) || instr.op.opcode == Opcode::trace) return Work::calls;
  if (is_terminator(instr)) return Work::branches;
  if (is_own(instr.op.opcode) && instr.op.memory) return instr.results.empty() ? Work::stores : Work::loads;
  switch (instr.op.opcode) {
    case Opcode::load:
    case Opcode::load_byte:
    case Opcode::allocate: return Work::loads;
    case Opcode::store:
    case Opcode::store_pointer:
    case Opcode::store_byte:
    case Opcode::add_to_memory: return Work::stores;
    default: return Work::arithmetic;
  }
}

}  // namespace

void Tally::add(const Tally& other, uint64_t times) {
  for (size_t work = 0; work < counts.size(); ++work) counts[work] += other.counts[work] * times;
}

uint64_t Tally::instructions() const {
  return std::accumulate(counts.begin(), counts.begin() + size_t(Work::calls) + 1, uint64_t{0});
}

Tally cost_of(const Program& program, const Function& function, const Instr& instr) {
  const Op& op = instr.op;
  if (op.opcode == Opcode::receive) return {};
  if (op.opcode == Opcode::move || op.opcode == Opcode::copy)
    return cost_of_move(op.locations[0], op.locations[1], function.types[instr.operands[0]]);

  Tally cost;
  Work work = class_of(instr);
  ++cost[work];
  bool is_access = work == Work::loads || work == Work::stores;
  if (op.opcode == Opcode::add_to_memory || (op.memory && !is_access && op.opcode != Opcode::address))
    ++cost[Work::loads];
  if (op.opcode == Opcode::allocate) ++cost[Work::allocations];
  Constraints constraints = constraints_of(program, function, instr);
  for (size_t place = 0; place < instr.operands.size(); ++place) {
    const OperandRule& rule = constraints.operands[place];
    if (!rule.fixed && !rule.may_be_immediate)
      count_read(cost, op.locations[place], function.types[instr.operands[place]]);
  }
  if (architecture_of(program).hides_a_move(function, instr, constraints)) ++cost[Work::moves];
  return cost;
}

Tally static_cost_of(const Program& program) {
  Tally total;
  for (const Function& function : program.functions) {
    for (const Block& block : function.blocks) {
      for (const Instr& instr : block.instrs) total.add(cost_of(program, function, instr));
    }
  }
  return total;
}

}  // namespace miser::machine
