#include "backend/compare.h"

#include <fmt/core.h>

#include <algorithm>

#include "backend/text/text.h"
#include "backend/verify.h"

namespace miser::machine {
namespace {

bool is_same_operation(const Program& before, const Instr& was, const Program& after, const Instr& is) {
  const Op& a = was.op;
  const Op& b = is.op;
  if (a.opcode != b.opcode || a.tracing != b.tracing) return false;
  if ((has_magazine(a.opcode) || counts_calls_left(a.opcode)) && a.number != b.number) return false;
  if (c_callee(was) && c_callee(is)) return before.externals[c_callee(was)] == after.externals[c_callee(is)];
  return !has_callee(was) || (a.callee.kind == b.callee.kind && a.callee.id == b.callee.id);
}

// Of the instructions that `matters` chooses. Without `in_full`, no operand is compared.
std::optional<Fault> find_change(const Program& before, const Program& after, FunctionId function,
                                 bool (*matters)(const Instr&), bool in_full) {
  const Function& old = before.functions[function];
  const Function& now = after.functions[function];
  auto are_same = [&](const Values& was, const Values& is) {
    return std::ranges::equal(was, is, [&](ValueId a, ValueId b) {
      return old.constants[a] == now.constants[b] && (old.is_constant(a) || a == b);
    });
  };
  auto has_same_values = [&](const Instr& was, const Instr& is) {
    if (was.op.test != is.op.test || was.op.memory != is.op.memory || was.results != is.results) return false;
    bool may_commute = is_commutative(was.op.opcode) && !was.op.memory;
    return are_same(was.operands, is.operands) ||
           (may_commute && are_same({was.operands[1], was.operands[0]}, is.operands));
  };
  auto is_same_edge = [&](const Edge& a, const Edge& b) {
    return a.target == b.target && (!in_full || are_same(a.arguments, b.arguments));
  };

  if (old.blocks.size() != now.blocks.size() || !std::ranges::equal(old.slot_words, now.slot_words))
    return Fault{
        fmt::format("in `{}`: its blocks or its slots are not those that were given", old.identity.name)};
  for (BlockId id : old.blocks.ids()) {
    const Block& was = old.blocks[id];
    const Block& is = now.blocks[id];
    auto given = was.instrs.begin();
    for (const Instr& instr : is.instrs) {  // Both lists end with a terminator, which always matters.
      if (!matters(instr)) continue;
      given = std::find_if(given, was.instrs.end(), matters);
      if (!is_same_operation(before, *given, after, instr) || (in_full && !has_same_values(*given, instr)))
        return fault_at(after, now, id, instr,
                        fmt::format("the code that was given has `{}` here", print(before, old, *given)));
      ++given;
    }
    if (!std::ranges::equal(was.edges, is.edges, is_same_edge) ||
        (in_full && was.parameters != is.parameters))
      return fault_at(after, now, id, is.terminator(), "the block's edges or parameters have changed");
  }
  return std::nullopt;
}

bool is_no_move(const Instr& instr) { return instr.op.opcode != Opcode::move; }

bool is_effect(const Instr& instr) {
  return instr.op.opcode == Opcode::allocate || has_callee(instr) || is_terminator(instr);
}

}  // namespace

std::optional<Fault> find_change_beyond_allocation(const Program& before, const Program& after) {
  for (FunctionId id : after.functions.ids()) {
    if (id.index >= before.functions.size())
      return Fault{fmt::format("`{}` is new", after.functions[id].identity.name)};
    if (std::optional<Fault> fault = find_change(before, after, id, is_no_move, true)) return fault;
  }
  for (cmm::SymbolId id : after.symbols.ids()) {
    if (id.index >= before.symbols.size() || before.symbols[id].kind != after.symbols[id].kind ||
        before.symbols[id].data != after.symbols[id].data)
      return Fault{fmt::format("the data of `{}` is not what was given", after.symbols[id].name)};
  }
  return std::nullopt;
}

bool do_the_same(const Program& before, const Program& after) {
  if (after.stage == Stage::laid_out) return print(before) == print(after);
  return !find_change_beyond_allocation(before, after);
}

bool have_same_effects(const Program& before, const Program& after, FunctionId function) {
  return function.index < before.functions.size() && !find_change(before, after, function, is_effect, false);
}

}  // namespace miser::machine
