// Proves that register allocation kept the flow of every value, trusting nothing that the allocator computed.
//
// Each operand makes a claim: "this location holds that value". Claims are carried backwards. A move turns a
// claim on its destination into one on its source, and an edge turns a claim about a parameter into one about
// its argument. A claim is met by the instruction that defines the value in that location, and is refuted
// by anything else that writes there. This is the idea of regalloc2's symbolic checker, run in reverse so
// that only what is needed is tracked.
#include <fmt/core.h>

#include <map>

#include "backend/backend.h"
#include "backend/constraints.h"
#include "ir/dataflow.h"
#include "ir/dominators.h"
#include "support/internal_error.h"

namespace miser::machine {
namespace {

struct Claim {
  Location location;
  ValueId value;
};
using Claims = std::map<uint64_t, Claim>;  // By location.

class Checker {
 public:
  Checker(const Program& program, const Function& function)
      : program_(program),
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

  void expect(bool condition, const char* fault) const {
    if (condition) return;
    internal_error(fmt::format("register allocation of `{}`, block {}: {}", function_.identity.name,
                               block_.index, fault));
  }

  void survey(BlockId id) {
    block_ = id;
    const Block& block = function_.blocks[id];
    for (size_t place = 0; place < block.parameters.size(); ++place)
      definitions_[block.parameters[place]] = {id, place};
    for (const Instr& instr : block.instrs) {
      for (ValueId result : instr.results) definitions_[result] = {id};
      if (instr.op.opcode != Opcode::move) {
        check_constraints(instr);
      } else if (Location to = instr.op.locations[1]; to.kind == Location::Kind::spill) {
        Writers& writers = writers_[to.index];
        BlockId next = block.terminator().op.opcode == Opcode::jump ? block.edges[0].target : BlockId();
        writers = {writers.count + 1, id,
                   writers.count == 0 || writers.destination == next ? next : BlockId()};
      }
    }
  }

  void check_constraints(const Instr& instr) const {
    const std::vector<Location>& locations = instr.op.locations;
    expect(locations.size() == instr.operands.size() + instr.results.size(), "locations are missing");
    Constraints constraints = constraints_of(program_, function_, instr);
    auto is_usable = [&](Location location, ValueId value) {
      return location.is_register() &&
             (registers_for(function_.types[value]) - constraints.clobbers).has(location.reg());
    };

    int memory_operands = instr.op.memory ? 1 : 0;
    for (size_t place = 0; place < instr.operands.size(); ++place) {
      OperandRule rule = constraints.operands[place];
      Location location = locations[place];
      ValueId value = instr.operands[place];
      if (rule.fixed) {
        expect(location == rule.fixed, "an operand is not where the convention puts it");
      } else if (location.is_constant() && function_.types[value] == Type::word) {
        expect(rule.may_be_immediate && function_.constants[value].is_immediate(),
               "an immediate is not allowed");
      } else if (!location.is_register()) {
        expect(rule.may_be_memory && ++memory_operands == 1, "a memory operand is not allowed");
      } else {
        expect(is_usable(location, value), "an operand is in an unusable register");
        expect(!constraints.is_two_address || location == locations[0] || location != result_location(instr),
               "a result is written over an operand that has not been read");
      }
    }
    for (size_t place = 0; place < instr.results.size(); ++place) {
      Location location = result_location(instr, place);
      expect(constraints.results.empty() ? is_usable(location, instr.results[place])
                                         : location == constraints.results[place],
             "a result is in the wrong place");
    }
  }

  // ---- Claims at the current point ----

  void claim(Location location, ValueId value) {
    if (location.is_constant())
      return expect(function_.is_constant(value), "a value is taken for a constant");
    auto [entry, is_new] = claims_.try_emplace(location.key(), Claim{location, value});
    expect(entry->second.value == value, "one location must hold two values");
    if (is_new) ++claim_counts_[value];
  }

  // The value that was claimed to be there, if any.
  ValueId withdraw(Location location) {
    auto entry = claims_.find(location.key());
    if (entry == claims_.end()) return {};
    ValueId value = entry->second.value;
    claims_.erase(entry);
    --claim_counts_[value];
    return value;
  }

  void step_back_over_move(const Instr& move) {
    Location from = move.op.locations[0];
    ValueId value = withdraw(move.op.locations[1]);
    if (from.is_constant()) {
      expect(!value || value == move.operands[0], "the wrong constant is loaded");
      expect(move.op.locations[1].is_register() || !withdraw(scratch), "the scratch register is overwritten");
    }
    if (value) claim(from, value);
  }

  void step_back(const Instr& instr, bool claims_operands) {
    if (instr.op.opcode == Opcode::move) return step_back_over_move(instr);
    for (size_t place = 0; place < instr.results.size(); ++place) {
      ValueId claimed = withdraw(result_location(instr, place));
      expect(!claimed || claimed == instr.results[place], "a result overwrites a live value");
      expect(claim_counts_[instr.results[place]] == 0, "a value is read from where it was never put");
    }
    if (instr.op.opcode != Opcode::jump) {
      for (Register reg : constraints_of(program_, function_, instr).clobbers | RegisterSet{scratch}) {
        expect(!withdraw(reg), "a live value is clobbered");
      }
    }
    if (is_call(instr)) {
      expect(claims_.lower_bound(Location(Location::Kind::overflow, 0).key()) == claims_.end(),
             "the argument area is relied on across a call");
    }
    if (!claims_operands) return;
    for (size_t place = 0; place < instr.operands.size(); ++place)
      claim(instr.op.locations[place], instr.operands[place]);
  }

  // ---- Claims between blocks ----

  // Each claim crosses a block once: a later visit carries only those that are new.
  void walk(BlockId id) {
    block_ = id;
    for (Claim pending : std::exchange(pending_[id], {})) claim(pending.location, pending.value);
    bool is_first_visit = std::exchange(is_visited_[id], 1) == 0;
    const std::vector<Instr>& instrs = function_.blocks[id].instrs;
    for (auto instr = instrs.rbegin(); instr != instrs.rend(); ++instr) step_back(*instr, is_first_visit);

    for (const auto& [key, unmet] : std::exchange(claims_, {})) {
      --claim_counts_[unmet.value];
      auto [entry, is_new] = proved_[id].try_emplace(key, unmet);
      expect(entry->second.value == unmet.value, "one location must hold two values");
      if (is_new) pass_to_predecessors(id, unmet);
    }
  }

  void pass_to_predecessors(BlockId block, Claim unmet) {
    expect(block != entry_block, "a value is read before it is written");
    expect(!function_.notes[block].is_landing || !unmet.location.is_register(),
           "a handler relies on a register");
    Definition definition = definitions_[unmet.value];
    bool is_parameter = definition.block == block && definition.parameter;
    if (!is_parameter && is_written_only_by_definition(block, unmet)) return demand(definition.block, unmet);
    for (BlockId from : cfg_.predecessors[block]) {
      const Values& arguments = function_.blocks[from].edges[0].arguments;
      demand(from, {unmet.location, is_parameter ? arguments[*definition.parameter] : unmet.value});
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
  Claims claims_;
};

}  // namespace

void check_allocation(const Program& program) {
  require(program.stage == Stage::allocated, "allocation is checked before layout");
  for (const Function& function : program.functions) {
    if (!function.is_removed()) Checker(program, function).run();
  }
}

}  // namespace miser::machine
