#include "ir/mir/fold.h"

#include <array>

#include "ir/cmm/evaluate.h"
#include "ir/operator_code.h"
#include "support/cases.h"
#include "support/internal_error.h"

namespace miser::mir {
namespace {

using layout::from_int;
using layout::to_int;
using layout::Word;
using Kind = Constant::Kind;
using Folded = std::optional<ConstantId>;

bool is_number(const Constant& constant) {
  return constant.kind == Kind::integer || constant.kind == Kind::raw || constant.kind == Kind::floating;
}

Word word_of(const Constant& constant) {
  return constant.kind == Kind::integer ? from_int(constant.number) : constant.number;
}

// Whether two constants are the same word. Equal immutable objects may or may not be shared.
std::optional<bool> are_identical(ConstantId left, ConstantId right, const Constants& constants) {
  const Constant& a = constants[left];
  const Constant& b = constants[right];
  if (left == right) return true;
  if (is_number(a) && is_number(b)) return word_of(a) == word_of(b);
  auto has_own_word = [](const Constant& constant) {
    return constant.kind == Kind::integer || constant.kind == Kind::exception ||
           constant.kind == Kind::descriptor || constant.identity != 0;
  };
  return has_own_word(a) || has_own_word(b) ? std::optional(false) : std::nullopt;
}

// Each operator's Cmm, as a function of two words that ends by returning.
std::vector<cmm::Function> code_of_operators() {
  std::vector<cmm::Function> functions;
  for (const PrimitiveInfo& row : primitives()) {
    if (!row.as<Operator>()) break;
    cmm::Function& function = functions.emplace_back();
    cmm::CodeBuilder builder(function);
    OperatorCode code(builder, {function.add_value({}), function.add_value({})});
    code.effect(Return{}, {row.emit(code)});
  }
  return functions;
}

Folded fold_operator(Operator op, std::span<const ConstantId> operands, Constants& constants) {
  const Constant& first = constants[operands.front()];
  const Constant& last = constants[operands.back()];
  if (op == Operator::eq || op == Operator::ne) {
    std::optional<bool> identical = are_identical(operands.front(), operands.back(), constants);
    return identical ? Folded(constants.integer(*identical == (op == Operator::eq) ? 1 : 0)) : std::nullopt;
  }
  if (op == Operator::length && (first.kind == Kind::string || first.kind == Kind::array)) {
    return constants.integer(
        static_cast<int64_t>(first.kind == Kind::string ? first.text.size() : first.items.size()));
  }
  if (op == Operator::string_unsafe_get && first.kind == Kind::string &&
      uint64_t(last.number) < first.text.size())
    return constants.integer(static_cast<unsigned char>(first.text[last.number]));
  std::optional<Constant> number = fold(op, first, last);
  return number ? Folded(constants.intern(*number)) : std::nullopt;
}

Folded fold_comparison(Compare::Kind kind, ConstantId left, ConstantId right, Constants& constants) {
  Kind own = constants[left].kind;
  if (own != constants[right].kind) return std::nullopt;
  if (own == Kind::string) {
    left = constants.integer(constants[left].text.compare(constants[right].text));
    right = constants.integer(0);
  }
  if (!is_number(constants[left])) return std::nullopt;
  return fold_operator(operator_for(kind, own == Kind::floating), std::array{left, right}, constants);
}

}  // namespace

std::optional<Word> compute(Operator op, Word left, Word right) {
  static const std::vector<cmm::Function> code = code_of_operators();
  constexpr size_t most_values = 32;
  Word words[most_values] = {left, right};
  require(code[size_t(op)].types.size() <= most_values, "an operator's code is too long to fold");
  for (const cmm::Instr& instr : code[size_t(op)].blocks[entry_block].instrs) {
    Word in[3] = {};
    std::ranges::transform(instr.operands, in, [&](ValueId value) { return words[value.index]; });
    std::optional<Word> word;
    if (const auto* step = instr.as<cmm::Arithmetic>())
      word = cmm::evaluate(step->op, in[0], in[1]);
    else if (const auto* number = instr.as<cmm::Integer>())
      word = number->value;
    else if (const auto* test = instr.as<cmm::Compare>())
      word = cmm::evaluate(test->condition, in[0], in[1]);
    else if (instr.is<cmm::Select>())
      word = in[0] != 0 ? in[1] : in[2];
    else if (instr.is<Return>())
      return in[0];
    if (!word) break;
    words[instr.result().index] = *word;
  }
  return std::nullopt;
}

std::optional<Constant> fold(Operator op, const Constant& first, const Constant& last) {
  if (!is_number(first) || !is_number(last)) return std::nullopt;
  std::optional<Word> word = compute(op, word_of(first), word_of(last));
  if (!word) return std::nullopt;
  Kind kind = info(op).result == 'd' ? Kind::floating : info(op).result == 'l' ? Kind::raw : Kind::integer;
  return Constant{kind, kind == Kind::integer ? to_int(*word) : *word};
}

Operator operator_for(Compare::Kind kind, bool is_on_floats) {
  using enum Operator;
  // In the order of Compare::Kind.
  constexpr Operator on_words[] = {word_compare, eq, ne, lt, le, gt, ge};
  constexpr Operator on_floats[] = {float_compare, float_eq, float_ne, float_lt,
                                    float_le,      float_gt, float_ge};
  return (is_on_floats ? on_floats : on_words)[static_cast<size_t>(kind)];
}

bool holds(Check check, int64_t first, int64_t last) {
  return check.kind == Check::Kind::bounds ? 0 <= first && first < last : first != 0;
}

std::optional<ConstantId> fold(const Op& op, std::span<const ConstantId> operands, Program& program) {
  Constants& constants = program.constants;
  return match(
      op, [&](Primitive primitive) { return fold_operator(primitive.op, operands, constants); },
      [&](Compare compare) { return fold_comparison(compare.kind, operands[1], operands[2], constants); },
      [&](Check check) -> Folded {
        return constants.integer(
            holds(check, constants[operands.front()].number, constants[operands.back()].number) ? 1 : 0);
      },
      [&](CallExternal call) -> Folded {  // Matching on strings calls the runtime.
        Routine routine = program.externals[call.callee].routine;
        if (call.assumption || (routine != Routine::string_equal && routine != Routine::string_compare))
          return std::nullopt;
        Compare::Kind kind = routine == Routine::string_equal ? Compare::Kind::equal : Compare::Kind::order;
        return fold_comparison(kind, operands[0], operands[1], constants);
      },
      [](auto) { return Folded(); });
}

}  // namespace miser::mir
