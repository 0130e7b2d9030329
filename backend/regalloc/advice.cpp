#include "backend/regalloc/advice.h"

#include <algorithm>

namespace miser::machine {
namespace {

constexpr int longest_chain_of_partners = 8;
constexpr double busy_share = 1.0 / 12;  // Of a loop's iterations.

void absorb(LoopDemand& whole, const LoopDemand& part) {
  whole.clobbers |= part.clobbers;
  for (size_t type = 0; type < 2; ++type)
    whole.pressure[type] = std::max(whole.pressure[type], part.pressure[type]);
}

}  // namespace

// The live values during a backward walk over a block. Time counts the instructions walked.
struct Advice::Scan {
  explicit Scan(const Function& function) : function(function), live_since(function.types.size(), 0) {}

  void use(ValueId value) {
    if (live_since[value] != 0 || function.is_constant(value)) return;
    live_since[value] = time;
    seen.push_back(value);
    size_t type = size_t(function.types[value]);
    demand.pressure[type] = std::max(demand.pressure[type], ++live_count[type]);
  }

  void clobber(RegisterSet registers) {
    for (Register reg : registers) clobbered_at[size_t(reg)] = time;
    demand.clobbers |= registers;
  }

  // Gives the registers that were clobbered while it was live.
  RegisterSet define(ValueId value) {
    size_t since = std::exchange(live_since[value], 0);
    if (since == 0) return {};
    --live_count[size_t(function.types[value])];
    RegisterSet crossed;
    for (Register reg : demand.clobbers) {
      if (clobbered_at[size_t(reg)] > since) crossed.add(reg);
    }
    return crossed;
  }

  const Function& function;
  size_t time = 1;
  Table<ValueId, size_t> live_since;  // 0 if it is dead.
  std::vector<ValueId> seen;
  std::array<int, 2> live_count{};
  std::array<size_t, most_registers> clobbered_at{};
  LoopDemand demand;
};

Advice::Advice(const Program& program, const Function& function, const Loops& loops, const Liveness& liveness)
    : function_(function),
      hints_(function.types.size()),
      hazards_(function.types.size()),
      fixed_in_(function.blocks.size()),
      demands_(function.blocks.size()) {
  auto add_to_loop = [&](BlockId header, BlockId part, const LoopDemand& demand) {
    if (!header || function.notes[part].frequency < busy_share * function.notes[header].frequency) return;
    absorb(demands_[header], demand);
  };
  Scan scan(function);
  for (size_t place = function.blocks.size(); place-- > 0;) {
    BlockId block(place);
    scan_block(program, block, liveness, scan);
    add_to_loop(loops.innermost(block), block, std::exchange(scan.demand, {}));
  }
  for (BlockId header : loops.headers()) add_to_loop(loops.outer(header), header, demands_[header]);
}

void Advice::scan_block(const Program& program, BlockId id, const Liveness& liveness, Scan& scan) {
  const Block& block = function_.blocks[id];
  const BlockNotes& notes = function_.notes[id];
  auto define = [&](ValueId value) {
    RegisterSet crossed = scan.define(value);
    if (!notes.is_cold) hazards_[value] |= crossed;
  };

  for (NextUse use : liveness.at_end(id)) scan.use(use.value);
  for (const Edge& edge : block.edges) {
    for (size_t place = 0; place < edge.arguments.size(); ++place) {
      Hint& hint = hints_[edge.arguments[place]];
      ValueId parameter = function_.blocks[edge.target].parameters[place];
      if (notes.frequency < hint.weight || parameter == edge.arguments[place]) continue;
      hint = {.partner = parameter, .weight = notes.frequency};
    }
  }
  for (auto instr = block.instrs.rbegin(); instr != block.instrs.rend(); ++instr) {
    Constraints constraints = constraints_of(program, function_, *instr);
    ++scan.time;
    for (ValueId result : instr->results) define(result);
    scan.clobber(constraints.clobbers);
    for (ValueId operand : instr->operands) scan.use(operand);
    note_hints(*instr, constraints, id);
  }
  for (ValueId value : scan.seen) define(value);
  scan.seen.clear();
}

// The busiest use decides, and of equals the earliest. But only a last use can give its register to a result.
void Advice::note_hints(const Instr& instr, const Constraints& constraints, BlockId block) {
  double weight = function_.notes[block].frequency;
  for (size_t place = 0; place < instr.operands.size(); ++place) {
    Hint& hint = hints_[instr.operands[place]];
    Location fixed = constraints.operands[place].fixed;
    bool is_overwritten =
        (constraints.is_two_address && place == 0) || (constraints.chooses_in_place && place < 2);
    if (fixed.is_register()) {
      fixed_in_[block].add(fixed.reg());
      if (weight >= hint.weight) hint = {.reg = {fixed.reg()}, .weight = weight};
    } else if (is_overwritten && weight > hint.weight &&
               !function_.constants[instr.operands[place]].is_small_integer()) {
      hint = {.partner = instr.result(), .weight = weight};
    }
  }
}

RegisterSet Advice::hint(ValueId value) const {
  for (int step = 0; step < longest_chain_of_partners && hints_[value].partner; ++step)
    value = hints_[value].partner;
  return hints_[value].reg;
}

}  // namespace miser::machine
