#include "backend/regalloc/homes.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "backend/regalloc/liveness.h"
#include "backend/regalloc/parallel_move.h"
#include "backend/regalloc/register_file.h"
#include "backend/verify.h"
#include "ir/edit.h"

namespace miser::machine {
namespace {

// Walks each block backwards, so that it knows which registers hold a value that is still needed.
class HomeMover {
 public:
  HomeMover(const Program& program, Function& function, Homes homes)
      : program_(program), function_(function), homes_(std::move(homes)) {
    Table<ValueId, uint32_t> uses = count_uses(function);
    std::map<uint32_t, uint32_t> slots;  // Numbered afresh, without gaps.
    for (ValueId value : homes_.ids()) {
      Location& home = homes_[value];
      if (uses[value] == 0) home = {};
      if (function.is_constant(value)) home = constant_location;
      if (home.is_spill()) home.index = slots.emplace(home.index, slots.size()).first->second;
    }
    function.spill_words = first_spare_slot_ = slots.size();
  }

  void run() {
    Liveness liveness(program_, function_, Liveness::Effort::exact);
    function_.parameter_locations = Table<BlockId, Locations>(function_.blocks.size());
    // A block's successors come first, so that moves which follow its terminator can go at their starts.
    for (BlockId block(function_.blocks.size()); block.index-- > 0;) rewrite(block, liveness.at_end(block));
  }

 private:
  void rewrite(BlockId id, const std::vector<NextUse>& live_at_end) {
    Block& block = function_.blocks[id];
    for (ValueId parameter : block.parameters) function_.parameter_locations[id].push_back(homes_[parameter]);
    needed_ = {};
    for (NextUse live : live_at_end) need(live.value);

    std::vector<Instr> reversed;
    auto add = [&](const Moves& parallel, Origin origin) {
      Moves moves = sequence(parallel, architecture_of(program_).scratch);
      for (auto move = moves.rbegin(); move != moves.rend(); ++move)
        reversed.push_back(move_instruction(*move, origin));
    };
    for (auto instr = block.instrs.rbegin(); instr != block.instrs.rend(); ++instr) {
      place(*instr);
      if (instr->op.opcode == Opcode::jump) pass_arguments(block.edges.front());
      is_terminator(*instr) ? restore_in_successors(block) : add(after_, instr->origin);
      reversed.push_back(*instr);
      add(before_, instr->origin);
    }
    block.instrs.assign(reversed.rbegin(), reversed.rend());
  }

  void need(ValueId value) {
    if (homes_[value].is_register()) needed_.put(homes_[value].reg(), value, false);
  }

  void pass_arguments(const Edge& edge) {
    const Values& parameters = function_.blocks[edge.target].parameters;
    for (size_t place = 0; place < parameters.size(); ++place) {
      ValueId argument = edge.arguments[place];
      if (Location to = homes_[parameters[place]]) before_.push_back({argument, homes_[argument], to});
    }
  }

  // Only a branch can have borrowed a register, and it is the only way into each of its targets.
  void restore_in_successors(const Block& block) {
    if (after_.empty()) return;
    std::set<BlockId> targets;
    for (const Edge& edge : block.edges) targets.insert(edge.target);
    for (BlockId target : targets) {
      std::vector<Instr>& instrs = function_.blocks[target].instrs;
      for (Move move : after_)
        instrs.insert(instrs.begin(), move_instruction(move, block.terminator().origin));
    }
  }

  // Gives the instruction its locations, and finds the two parallel moves around it.
  void place(Instr& instr) {
    before_.clear();
    after_.clear();
    borrowed_ = {};
    for (ValueId result : instr.results) {
      if (homes_[result].is_register()) needed_.release(homes_[result].reg());
    }
    bool would_overwrite_second = is_commutative(instr.op.opcode) && !instr.op.memory &&
                                  homes_[instr.result()].is_register() &&
                                  homes_[instr.result()] == homes_[instr.operands[1]];
    if (would_overwrite_second && constraints_of(program_, function_, instr).is_two_address)
      std::swap(instr.operands[0], instr.operands[1]);

    Constraints constraints = constraints_of(program_, function_, instr);
    place_operands(instr, constraints);
    if (constraints.results.empty() && !instr.results.empty())
      constraints.results = {register_for_result(instr, constraints)};
    for (size_t place = 0; place < instr.results.size(); ++place) {
      ValueId result = instr.results[place];
      instr.op.locations.push_back(constraints.results[place]);
      if (homes_[result]) after_.push_back({result, constraints.results[place], homes_[result]});
    }
    for (ValueId operand : instr.operands) need(operand);
  }

  void place_operands(Instr& instr, const Constraints& constraints) {
    Values loaded = operands_to_load(function_, instr, constraints, homes_);
    RegisterSet taken = constraints.clobbers;
    for (ValueId operand : instr.operands) taken |= registers_in({homes_[operand]});
    std::map<ValueId, Location> loaded_into;
    for (ValueId operand : loaded) {
      RegisterSet allowed = program_.target.registers_for(function_.types[operand]) - taken;
      Location wanted =
          operand == instr.operands[0] && !instr.results.empty() ? homes_[instr.result()] : Location();
      Register reg = take(allowed, wanted);
      taken.add(reg);
      loaded_into[operand] = reg;
    }
    for (size_t place = 0; place < instr.operands.size(); ++place) {
      ValueId operand = instr.operands[place];
      const OperandRule& rule = constraints.operands[place];
      bool is_loaded = loaded_into.contains(operand) && !rule.may_be_immediate;
      Location location = rule.fixed ? rule.fixed : is_loaded ? loaded_into[operand] : homes_[operand];
      instr.op.locations.push_back(location);
      before_.push_back({operand, homes_[operand], location});
    }
  }

  Register register_for_result(const Instr& instr, const Constraints& constraints) {
    RegisterSet allowed =
        program_.target.registers_for(function_.types[instr.result()]) - constraints.clobbers;
    const Locations& operands = instr.op.locations;
    if (constraints.is_two_address)
      allowed = allowed - (registers_in(operands) - registers_in({operands[0]}));
    Location home = homes_[instr.result()];
    bool can_go_home = home.is_register() && allowed.has(home.reg());
    return take(allowed, can_go_home || operands.empty() ? home : operands[0]);
  }

  // One of these registers, for the length of the instruction.
  Register take(RegisterSet allowed, Location wanted) {
    allowed = narrow(allowed, (allowed - needed_.occupied()) | borrowed_);
    Register reg = wanted.is_register() && allowed.has(wanted.reg()) ? wanted.reg() : allowed.first();
    if (!needed_.occupied().has(reg) || borrowed_.has(reg)) return reg;
    Location slot(Location::Kind::spill, first_spare_slot_ + borrowed_.size());
    function_.spill_words = std::max(function_.spill_words, slot.index + 1);
    borrowed_.add(reg);
    before_.push_back({needed_[reg], reg, slot});
    after_.push_back({needed_[reg], slot, reg});
    return reg;
  }

  const Program& program_;
  Function& function_;
  Homes homes_;
  uint32_t first_spare_slot_ = 0;
  RegisterFile needed_;  // After the current instruction, by what follows it.
  RegisterSet borrowed_;
  Moves before_;
  Moves after_;
};

}  // namespace

RegisterSet destroyed_by(const Instr& instr, const Constraints& constraints, const Target& target) {
  if (instr.op.opcode == Opcode::invoke) return target.allocatable;  // A handler can rely on none.
  return (constraints.clobbers | registers_in(constraints.results)) & target.allocatable;
}

Values operands_to_load(const Function& function, const Instr& instr, const Constraints& constraints,
                        const Homes& homes) {
  Values loaded;
  bool uses_memory = instr.op.memory.has_value();
  for (size_t place = 0; place < instr.operands.size(); ++place) {
    ValueId operand = instr.operands[place];
    const OperandRule& rule = constraints.operands[place];
    Location home = function.is_constant(operand) ? constant_location : homes[operand];
    if (rule.fixed || !home || rule.may_be_immediate) continue;
    if (home.is_register() && !constraints.clobbers.has(home.reg())) continue;
    bool is_in_memory = home.is_memory() || (home.is_constant() && function.types[operand] == Type::floating);
    if (is_in_memory && rule.may_be_memory && !std::exchange(uses_memory, true)) continue;
    if (std::ranges::count(loaded, operand) == 0) loaded.push_back(operand);
  }
  return loaded;
}

std::optional<Fault> find_fault_in_homes(const Program& program, const Function& function,
                                         const Homes& homes) {
  for (BlockId id : function.blocks.ids()) {
    const Block& block = function.blocks[id];
    for (const Instr& instr : block.instrs) {
      Values used = instr.operands;
      if (instr.op.opcode == Opcode::jump) used = block.edges.front().arguments;
      for (ValueId value : used) {
        Location home = homes[value];
        if (function.is_constant(value) || home.is_spill()) continue;
        if (home.is_register() && program.target.registers_for(function.types[value]).has(home.reg()))
          continue;
        return fault_at(program, function, id, instr,
                        home ? fmt::format("{} is not one of the target's registers for v{}",
                                           architecture_of(program).name_of(home), value.index)
                             : fmt::format("v{} has no home", value.index));
      }
    }
  }
  return std::nullopt;
}

void move_into_homes(const Program& program, Function& function, Homes homes) {
  HomeMover(program, function, std::move(homes)).run();
}

}  // namespace miser::machine
