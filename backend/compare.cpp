#include "backend/compare.h"

#include <fmt/core.h>

#include <algorithm>

#include "backend/text/text.h"
#include "backend/verify.h"
#include "support/cases.h"

namespace miser::machine {
namespace {

class Comparison {
 public:
  Comparison(const Program& before, const Program& after, FunctionId id)
      : old_program_(before), new_program_(after), old_(before.functions[id]), new_(after.functions[id]) {}

  // Of the instructions that `matters` chooses. Without `in_full`, no operand is compared.
  std::optional<Fault> find_change(bool (*matters)(const Instr&), bool in_full) const {
    if (old_.blocks.size() != new_.blocks.size() || !std::ranges::equal(old_.slot_words, new_.slot_words))
      return Fault{
          fmt::format("in `{}`: its blocks or its slots are not those that were given", old_.identity.name)};
    for (BlockId id : old_.blocks.ids()) {
      const Block& was = old_.blocks[id];
      const Block& is = new_.blocks[id];
      auto given = was.instrs.begin();
      for (const Instr& instr : is.instrs) {  // Both lists end with a terminator, which always matters.
        if (!matters(instr)) continue;
        given = std::find_if(given, was.instrs.end(), matters);
        if (!is_same_operation(*given, instr) || (in_full && !has_same_values(*given, instr))) {
          return fault_at(
              new_program_, new_, id, instr,
              fmt::format("the code that was given has `{}` here", print(old_program_, old_, *given)));
        }
        ++given;
      }
      auto is_same_edge = [&](const Edge& a, const Edge& b) {
        return a.target == b.target && (!in_full || are_same(a.arguments, b.arguments));
      };
      if (!std::ranges::equal(was.edges, is.edges, is_same_edge) ||
          (in_full && was.parameters != is.parameters))
        return fault_at(new_program_, new_, id, is.terminator(),
                        "the block's edges or parameters have changed");
    }
    return std::nullopt;
  }

 private:
  bool is_same_operation(const Instr& was, const Instr& is) const {
    const Op& a = was.op;
    const Op& b = is.op;
    if (a.opcode != b.opcode || a.tracing != b.tracing) return false;
    if ((has_magazine(a.opcode) || counts_calls_left(a.opcode)) && a.number != b.number) return false;
    if (!has_callee(was)) return true;
    if (a.callee.kind != Callee::Kind::external || b.callee.kind != Callee::Kind::external)
      return a.callee.kind == b.callee.kind && a.callee.id == b.callee.id;
    return old_program_.externals[ExternalId(a.callee.id)] == new_program_.externals[ExternalId(b.callee.id)];
  }

  bool has_same_values(const Instr& was, const Instr& is) const {
    if (was.op.test != is.op.test || was.op.memory != is.op.memory || was.results != is.results) return false;
    bool may_commute = is_commutative(was.op.opcode) && !was.op.memory;
    return are_same(was.operands, is.operands) ||
           (may_commute && are_same({was.operands[1], was.operands[0]}, is.operands));
  }

  bool are_same(const Values& was, const Values& is) const {
    return std::ranges::equal(was, is, [&](ValueId a, ValueId b) {
      return old_.constants[a] == new_.constants[b] && (old_.is_constant(a) || a == b);
    });
  }

  const Program& old_program_;
  const Program& new_program_;
  const Function& old_;
  const Function& new_;
};

bool is_no_move(const Instr& instr) { return instr.op.opcode != Opcode::move; }

bool is_effect(const Instr& instr) {
  return instr.op.opcode == Opcode::allocate || has_callee(instr) || is_terminator(instr);
}

bool is_same_item(const cmm::DataItem& was, const cmm::DataItem& is) {
  return std::visit(
      Cases{[](cmm::Integer a, cmm::Integer b) { return a.value == b.value; },
            [](cmm::Address a, cmm::Address b) { return a.symbol == b.symbol && a.offset == b.offset; },
            [](cmm::CodeAddress a, cmm::CodeAddress b) { return a.function == b.function; },
            [](const std::string& a, const std::string& b) { return a == b; },
            [](const auto&, const auto&) { return false; }},
      was, is);
}

}  // namespace

std::optional<Fault> find_change_beyond_allocation(const Program& before, const Program& after) {
  for (FunctionId id : after.functions.ids()) {
    if (id.index >= before.functions.size())
      return Fault{fmt::format("`{}` is new", after.functions[id].identity.name)};
    if (std::optional<Fault> fault = Comparison(before, after, id).find_change(is_no_move, true))
      return fault;
  }
  for (cmm::SymbolId id : after.symbols.ids()) {
    if (id.index >= before.symbols.size() || before.symbols[id].kind != after.symbols[id].kind ||
        !std::ranges::equal(before.symbols[id].data, after.symbols[id].data, is_same_item))
      return Fault{fmt::format("the data of `{}` is not what was given", after.symbols[id].name)};
  }
  return std::nullopt;
}

bool do_the_same(const Program& before, const Program& after) {
  if (after.stage == Stage::laid_out) return print(before) == print(after);
  return !find_change_beyond_allocation(before, after);
}

bool have_same_effects(const Program& before, const Program& after, FunctionId function) {
  return function.index < before.functions.size() &&
         !Comparison(before, after, function).find_change(is_effect, false);
}

}  // namespace miser::machine
