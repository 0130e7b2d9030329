#include "backend/layout/pairs.h"

#include <algorithm>
#include <map>

#include "backend/constraints.h"
#include "backend/signature.h"
#include "ir/cfg.h"

namespace miser::machine {
namespace {

bool holds_float(Location location) {
  return location.is_register() && type_of(location.reg()) == Type::floating;
}

// Rewrites copies of the loop's two blocks, so that it can give up at any point.
class Pairer {
 public:
  Pairer(const Program& program, Function& function, BlockId header, BlockId latch)
      : program_(program),
        function_(function),
        header_(header),
        latch_(latch),
        turn_(function.blocks[header]),
        back_(function.blocks[latch]) {}

  void run(const Cfg& cfg) {
    auto pair = [&](Instr& instr) { return pair_floats(instr); };
    if (!std::ranges::all_of(turn_.instrs, pair) || !std::ranges::all_of(back_.instrs, pair) ||
        !double_steps())
      return;
    function_.blocks[header_] = std::move(turn_);
    function_.blocks[latch_] = std::move(back_);
    for (BlockId from : cfg.predecessors[header_]) {
      if (from == latch_) continue;
      std::vector<Instr>& instrs = function_.blocks[from].instrs;
      for (auto [reg, value] : invariants_) {
        Op broadcast{.opcode = Opcode::move, .locations = {reg, reg}, .is_paired = true};
        instrs.insert(instrs.end() - 1, {broadcast, {value}, {}, instrs.back().origin});
      }
    }
  }

 private:
  bool pair_floats(Instr& instr) {
    auto is_float = [&](ValueId value) { return function_.types[value] == Type::floating; };
    const Locations& locations = instr.op.locations;
    for (size_t place = 0; place < locations.size(); ++place) {
      if (!holds_float(locations[place])) continue;
      Register reg = locations[place].reg();
      if (place >= instr.operands.size()) written_.add(reg);
      if (!written_.has(reg)) invariants_[reg] = instr.operands[place];
    }
    bool has_float =
        std::ranges::any_of(instr.operands, is_float) || std::ranges::any_of(instr.results, is_float);
    if (instr.op.opcode == Opcode::move) {  // Between registers, any move copies both lanes.
      instr.op.is_paired = has_float && !locations[0].is_register();
      return !has_float || holds_float(locations[1]);
    }
    instr.op.is_paired = can_be_paired(instr);
    return instr.op.is_paired || (!has_float && (!instr.op.memory || instr.op.opcode == Opcode::address));
  }

  // Each counter must have an addition of its own, and the loop must end by testing one of those.
  bool double_steps() {
    const Values& next = back_.edges[0].arguments;
    auto is_next = [&](ValueId value) { return std::ranges::count(next, value) > 0; };
    size_t doubled = 0;
    for (Instr& instr : turn_.instrs) {
      Opcode opcode = instr.op.opcode;
      if (opcode != Opcode::branch && opcode != Opcode::move && std::ranges::any_of(instr.operands, is_next))
        return false;
      if (instr.results.empty() || !is_next(instr.result())) continue;
      if (opcode != Opcode::add || instr.op.memory || !instr.op.locations[1].is_constant()) return false;
      Constant step = function_.constants[instr.operands[1]];
      step.number *= 2;
      function_.constants.add(step);
      instr.operands[1] = function_.add_value(Type::word);
      doubled += constraints_of(program_, function_, instr).operands[1].may_be_immediate ? 1 : 0;
    }
    return doubled == next.size() && std::ranges::any_of(turn_.terminator().operands, is_next);
  }

  const Program& program_;
  Function& function_;
  BlockId header_;
  BlockId latch_;
  Block turn_;
  Block back_;
  RegisterSet written_;
  std::map<Register, ValueId> invariants_;  // The floats that are in registers as the loop starts.
};

}  // namespace

void pair_loops(const Program& program, Function& function) {
  for (BlockId id : function.blocks.ids()) {
    if (!std::exchange(function.blocks[id].loop.runs_in_pairs, false)) continue;
    Cfg cfg = cfg_of(function);
    for (BlockId next : cfg.successors[id]) {
      if (next != id && cfg.successors[next] == BlockList{id}) Pairer(program, function, id, next).run(cfg);
    }
  }
}

}  // namespace miser::machine
