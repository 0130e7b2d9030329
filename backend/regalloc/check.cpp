// Proves that register allocation kept the flow of every value, trusting nothing that the allocator computed.
//
// Each operand makes a claim: "this location holds that value". Claims are carried backwards. A move turns a
// claim on its destination into one on its source, and an edge turns a claim about a parameter into one about
// its argument. A claim is met by the instruction that defines the value in that location, and is refuted
// by anything else that writes there. This is the idea of regalloc2's symbolic checker, run in reverse so
// that only what is needed is tracked.
#include <fmt/core.h>

#include <map>

#include "backend/architecture.h"
#include "backend/text/text.h"
#include "backend/verify.h"
#include "ir/dataflow.h"
#include "ir/dominators.h"

namespace miser::machine {
namespace {

struct Claim {
  Location location;
  ValueId value;
  const Instr* reader = nullptr;
};
using Claims = std::map<uint64_t, Claim>;  // By location.

// Checks one instruction's locations against its constraints. Gives the fault, or null.
const char* location_problem(const Program& program, const Function& function, const Instr& instr) {
  const Locations& locations = instr.op.locations;
  if (instr.op.opcode == Opcode::move) {
    ValueId value = instr.operands[0];
    if (locations[1].is_constant()) return "it moves to no place";
    if (!locations[0].is_constant()) return nullptr;
    if (!function.is_constant(value)) return "a value is taken for a constant";
    bool fits = !locations[1].is_register() || type_of(locations[1].reg()) == function.types[value];
    return fits ? nullptr : "a constant is put in the wrong kind of register";
  }
  Constraints constraints = constraints_of(program, function, instr);
  auto is_usable = [&](Location location, ValueId value) {
    return location.is_register() &&
           (program.target.registers_for(function.types[value]) - constraints.clobbers).has(location.reg());
  };
  int memory_operands = instr.op.memory ? 1 : 0;
  for (size_t place = 0; place < instr.operands.size(); ++place) {
    OperandRule rule = constraints.operands[place];
    Location location = locations[place];
    ValueId value = instr.operands[place];
    if (rule.fixed) {
      if (location != rule.fixed) return "an operand is not where the convention puts it";
    } else if (location.is_constant() && !function.is_constant(value)) {
      return "a value is taken for a constant";
    } else if (location.is_constant() && (rule.may_be_immediate || function.types[value] == Type::word)) {
      if (!rule.may_be_immediate) return "an immediate is not allowed";
    } else if (!location.is_register()) {
      if (!rule.may_be_memory || ++memory_operands > 1) return "a memory operand is not allowed";
    } else if (!is_usable(location, value)) {
      return "an operand is in an unusable register";
    } else if (constraints.is_two_address && location != locations[0] && location == result_location(instr)) {
      return "a result is written over an operand that has not been read";
    }
  }
  for (size_t place = 0; place < instr.results.size(); ++place) {
    Location location = result_location(instr, place);
    if (constraints.results.empty() ? !is_usable(location, instr.results[place])
                                    : location != constraints.results[place])
      return "a result is in the wrong place";
  }
  return nullptr;
}

void check_locations(const Program& program, const Function& function) {
  for (BlockId block : function.blocks.ids()) {
    for (const Instr& instr : function.blocks[block].instrs) {
      if (const char* problem = location_problem(program, function, instr))
        throw fault_at(program, function, block, instr, problem);
    }
  }
  for (Register reg :
       (clobbers_of(program, function) & architecture_of(program).registers) - function.clobbers) {
    throw Fault{fmt::format("in `{}`: it may write {}, which is not among its `clobbers`",
                            function.identity.name, architecture_of(program).name_of(reg))};
  }
}

// The first fault unwinds.
class Checker {
 public:
  Checker(const Program& program, const Function& function)
      : program_(program),
        architecture_(architecture_of(program)),
        function_(function),
        cfg_(cfg_of(function)),
        dominators_(cfg_),
        worklist_(cfg_, Direction::backward),
        definitions_(function.types.size()),
        claim_counts_(function.types.size(), 0),
        writers_(function.spill_words),
        pending_(cfg_.size()),
        proved_(cfg_.size()),
        is_visited_(cfg_.size(), 0) {}

  void run() {
    for (BlockId block : cfg_.order) {
      survey(block);
      worklist_.push(block);
    }
    while (!worklist_.empty()) walk(worklist_.pop());
  }

 private:
  struct Definition {
    BlockId block;
    std::optional<size_t> parameter;  // Its position, if it is one.
  };
  struct Writers {  // Of a spill slot.
    size_t count = 0;
    BlockId block;        // The last one's.
    BlockId destination;  // Where their blocks jump to, if they all agree.
  };

  [[noreturn]] void refuse(const std::string& problem) const {
    throw fault_at(program_, function_, block_, *instr_, problem);
  }
  std::string need_of(const Claim& claim) const {
    std::string value =
        function_.is_constant(claim.value) ? "a constant" : fmt::format("v{}", claim.value.index);
    return fmt::format("{}, for `{}`", value, print(program_, function_, *claim.reader));
  }
  [[noreturn]] void refute(const Claim& claim, std::string_view problem) const {
    refuse(fmt::format("{} must hold {}, but {}", architecture_.name_of(claim.location), need_of(claim),
                       problem));
  }

  void survey(BlockId id) {
    const Block& block = function_.blocks[id];
    for (size_t place = 0; place < block.parameters.size(); ++place)
      definitions_[block.parameters[place]] = {id, place};
    for (const Instr& instr : block.instrs) {
      for (ValueId result : instr.results) definitions_[result] = {id};
      if (instr.op.opcode != Opcode::move) continue;
      if (Location to = instr.op.locations[1]; to.is_spill()) {
        Writers& writers = writers_[to.index];
        BlockId next = ends_with(block, Opcode::jump) ? block.edges[0].target : BlockId();
        writers = {writers.count + 1, id,
                   writers.count == 0 || writers.destination == next ? next : BlockId()};
      }
    }
  }

  // ---- Claims at the current point ----

  void expect_agreement(const Claim& old, const Claim& added) const {
    if (old.value == added.value) return;
    refuse(fmt::format("{} must hold both {}, and {}", architecture_.name_of(old.location), need_of(old),
                       need_of(added)));
  }

  void add(const Claim& claim) {
    if (claim.location.is_constant()) return;
    auto [entry, is_new] = claims_.try_emplace(claim.location.key(), claim);
    expect_agreement(entry->second, claim);
    if (is_new) ++claim_counts_[claim.value];
  }

  // The current instruction puts the value there, or else spoils the location. Gives the claim that it meets.
  std::optional<Claim> write(Location location, ValueId value = {}) {
    auto met = claims_.extract(location.key());
    if (!met) return std::nullopt;
    if (met.mapped().value != value) refute(met.mapped(), value ? "this overwrites it" : "this clobbers it");
    --claim_counts_[value];
    return met.mapped();
  }

  void step_back_over_move(const Instr& move) {
    Location from = move.op.locations[0];
    Location to = move.op.locations[1];
    std::optional<Claim> met = write(to, move.operands[0]);
    if (to.is_memory() && !from.is_register())
      write(from.is_constant() ? architecture_.scratch : architecture_.float_scratch);
    if (met) add({from, met->value, met->reader});
  }

  void step_back(const Instr& instr, bool claims_operands) {
    instr_ = &instr;
    if (instr.op.opcode == Opcode::move) return step_back_over_move(instr);
    for (size_t place = 0; place < instr.results.size(); ++place) {
      ValueId result = instr.results[place];
      write(result_location(instr, place), result);
      if (claim_counts_[result] == 0) continue;
      for (const auto& [key, claim] : claims_) {
        if (claim.value == result) refute(claim, "it is never put there");
      }
    }
    RegisterSet forbidden = RegisterSet{architecture_.scratch, architecture_.float_scratch} |
                            (architecture_.registers - program_.target.allocatable);
    for (Register reg : constraints_of(program_, function_, instr).clobbers | forbidden) write(reg);
    auto in_area = claims_.lower_bound(Location(Location::Kind::overflow, 0).key());
    if (is_call(instr) && in_area != claims_.end()) refute(in_area->second, "a call may overwrite it");
    if (!claims_operands) return;
    for (size_t place = 0; place < instr.operands.size(); ++place)
      add({instr.op.locations[place], instr.operands[place], &instr});
  }

  // ---- Claims between blocks ----

  // Each claim crosses a block once: a later visit carries only those that are new.
  void walk(BlockId id) {
    block_ = id;
    instr_ = &function_.blocks[id].terminator();
    for (const Claim& pending : std::exchange(pending_[id], {})) add(pending);
    bool is_first_visit = std::exchange(is_visited_[id], 1) == 0;
    const std::vector<Instr>& instrs = function_.blocks[id].instrs;
    for (auto instr = instrs.rbegin(); instr != instrs.rend(); ++instr) step_back(*instr, is_first_visit);

    for (const auto& [key, unmet] : std::exchange(claims_, {})) {
      --claim_counts_[unmet.value];
      auto [entry, is_new] = proved_[id].try_emplace(key, unmet);
      expect_agreement(entry->second, unmet);
      if (is_new) pass_to_predecessors(id, unmet);
    }
  }

  void pass_to_predecessors(BlockId block, Claim unmet) {
    if (block == entry_block) refute(unmet, "it is never put there");
    if (function_.notes[block].is_landing && unmet.location.is_register())
      refute(unmet, "a handler can rely on no register");
    Definition definition = definitions_[unmet.value];
    bool is_parameter = definition.block == block && definition.parameter;
    if (!is_parameter && is_written_only_by_definition(block, unmet)) return demand(definition.block, unmet);
    for (BlockId from : cfg_.predecessors[block]) {
      const Values& arguments = function_.blocks[from].edges[0].arguments;
      demand(from,
             {unmet.location, is_parameter ? arguments[*definition.parameter] : unmet.value, unmet.reader});
    }
  }

  // Then the claim can skip the blocks in between, which keeps the check linear.
  bool is_written_only_by_definition(BlockId block, Claim unmet) const {
    BlockId definition = definitions_[unmet.value].block;
    if (unmet.location.kind != Location::Kind::spill || !definition || definition == block) return false;
    const Writers& writers = writers_[unmet.location.index];
    bool is_private =
        (writers.count == 1 && writers.block == definition) || writers.destination == definition;
    return is_private && dominators_.dominates(definition, block);
  }

  void demand(BlockId block, Claim at_end) {
    pending_[block].push_back(at_end);
    worklist_.push(block);
  }

  const Program& program_;
  const Architecture& architecture_;
  const Function& function_;
  Cfg cfg_;
  Dominators dominators_;
  Worklist worklist_;
  Table<ValueId, Definition> definitions_;
  Table<ValueId, uint32_t> claim_counts_;
  std::vector<Writers> writers_;
  Table<BlockId, std::vector<Claim>> pending_;  // At the end of each block.
  Table<BlockId, Claims> proved_;               // At its start, provided that the predecessors' are.
  Table<BlockId, uint8_t> is_visited_;
  BlockId block_;
  const Instr* instr_ = nullptr;
  Claims claims_;
};

}  // namespace

std::optional<Fault> find_allocation_fault(const Program& program) {
  try {
    for (const Function& function : program.functions) {
      if (function.is_removed()) continue;
      check_locations(program, function);
      if (program.stage == Stage::allocated) Checker(program, function).run();
    }
  } catch (const Fault& fault) {
    return fault;
  }
  return std::nullopt;
}

}  // namespace miser::machine
