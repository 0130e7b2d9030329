// Loop vectorisation: makes a loop that Cmm has marked `runs_in_pairs` take two turns at once.
//
//     x = load (a, i);  x = mul x, k;  store x, (a, i);  i = add i, 1
//
//     =>    before the loop, k in both lanes;  the same three, *paired*;  i = add i, 2
//
// A float register has room for two, so this can follow register allocation, and no allocator need know of
// pairs. A paired `move` puts its one float in both lanes. A loop that spills a float stays as it is.
#include <algorithm>
#include <map>

#include "backend/constraints.h"
#include "backend/layout/steps.h"
#include "backend/signature.h"
#include "ir/cfg.h"

namespace miser::machine {
namespace {

// Gives whether the instruction can be in such a loop.
bool pair_floats(const Function& function, Instr& instr) {
  auto is_float = [&](ValueId value) { return function.types[value] == Type::floating; };
  bool has_float =
      std::ranges::any_of(instr.operands, is_float) || std::ranges::any_of(instr.results, is_float);
  if (instr.op.opcode == Opcode::move) {  // Between registers, any move copies both lanes.
    instr.op.is_paired = has_float && !instr.op.locations[0].is_register();
    return !has_float || instr.op.locations[1].is_float_register();
  }
  instr.op.is_paired = can_be_paired(instr);
  return instr.op.is_paired || (!has_float && (!instr.op.memory || instr.op.opcode == Opcode::address));
}

// Each counter must have an addition of its own, and the loop must end by testing one of those.
bool double_steps(const Program& program, Function& function, Block& turn, const Values& next) {
  auto is_next = [&](ValueId value) { return std::ranges::count(next, value) > 0; };
  size_t doubled = 0;
  for (Instr& instr : turn.instrs) {
    Opcode opcode = instr.op.opcode;
    if (opcode != Opcode::branch && opcode != Opcode::move && std::ranges::any_of(instr.operands, is_next))
      return false;
    if (instr.results.empty() || !is_next(instr.result())) continue;
    if (opcode != Opcode::add || instr.op.memory || !instr.op.locations[1].is_constant()) return false;
    instr.operands[1] = function.integer(2 * function.constants[instr.operands[1]].number);
    doubled += constraints_of(program, function, instr).operands[1].may_be_immediate ? 1 : 0;
  }
  return doubled == next.size() && std::ranges::any_of(turn.terminator().operands, is_next);
}

// Rewrites copies of the loop's two blocks, so that it can give up at any point.
void pair_loop(const Program& program, Function& function, const Cfg& cfg, BlockId header, BlockId latch) {
  Block turn = function.blocks[header];
  Block back = function.blocks[latch];
  RegisterSet written;
  std::map<Register, ValueId> invariants;  // The floats that are in registers as the loop starts.
  auto pair = [&](Instr& instr) {
    for (size_t place = 0; place < instr.op.locations.size(); ++place) {
      if (!instr.op.locations[place].is_float_register()) continue;
      Register reg = instr.op.locations[place].reg();
      if (place >= instr.operands.size()) written.add(reg);
      if (!written.has(reg)) invariants[reg] = instr.operands[place];
    }
    return pair_floats(function, instr);
  };
  if (!std::ranges::all_of(turn.instrs, pair) || !std::ranges::all_of(back.instrs, pair)) return;
  if (!double_steps(program, function, turn, back.edges[0].arguments)) return;
  function.blocks[header] = std::move(turn);
  function.blocks[latch] = std::move(back);
  for (BlockId from : cfg.predecessors[header]) {
    if (from == latch) continue;
    std::vector<Instr>& instrs = function.blocks[from].instrs;
    for (auto [reg, value] : invariants) {
      Op broadcast{.opcode = Opcode::move, .locations = {reg, reg}, .is_paired = true};
      instrs.insert(instrs.end() - 1, {broadcast, {value}, {}, instrs.back().origin});
    }
  }
}

}  // namespace

void pair_loops(const Program& program, Function& function) {
  for (BlockId id : function.blocks.ids()) {
    if (!std::exchange(function.blocks[id].loop.runs_in_pairs, false)) continue;
    Cfg cfg = cfg_of(function);
    for (BlockId next : cfg.successors[id]) {
      if (next != id && cfg.successors[next] == BlockList{id}) pair_loop(program, function, cfg, id, next);
    }
  }
}

}  // namespace miser::machine
