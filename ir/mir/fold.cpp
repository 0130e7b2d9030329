#include "ir/mir/fold.h"

#include <array>
#include <bit>
#include <cmath>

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

Kind kind_of_result(Operator op) {
  using enum Operator;
  // clang-format off
  switch (op) {
    case float_add: case float_sub: case float_mul: case float_div: case float_neg: case float_abs:
    case float_sqrt: case float_of_int: case float_of_int64: case float_of_bits:
      return Kind::floating;
    case int64_add: case int64_sub: case int64_mul: case int64_neg: case int64_quotient: case int64_remainder:
    case int64_and: case int64_or: case int64_xor: case int64_lsl: case int64_lsr: case int64_asr:
    case int32_wrap: case int64_of_int: case int64_of_float: case bits_of_float:
      return Kind::raw;
    default: return Kind::integer;
  }
  // clang-format on
}

}  // namespace

std::optional<Word> compute(Operator op, Word left, Word right) {
  const auto a = uint64_t(left);  // Unsigned arithmetic wraps.
  const auto b = uint64_t(right);
  const auto x = std::bit_cast<double>(left);
  const auto y = std::bit_cast<double>(right);
  const auto count = uint64_t(to_int(right));
  auto bits = [](double number) { return std::bit_cast<Word>(number); };
  auto order = [](auto first, auto second) { return from_int(int(first > second) - int(first < second)); };

  using enum Operator;
  bool shifts = op == int_lsl || op == int_lsr || op == int_asr || op == int64_lsl || op == int64_lsr ||
                op == int64_asr;
  bool divides = op == int_quotient || op == int_remainder || op == int64_quotient || op == int64_remainder;
  bool truncates = op == int_of_float || op == int64_of_float;
  if ((shifts && count >= 64) || (divides && right == 0) || (truncates && !(std::abs(x) < 0x1p62)))
    return std::nullopt;

  // clang-format off
  switch (op) {
    case int_add: case int64_add: return Word(a + b);
    case int_sub: case int64_sub: return Word(a - b);
    case int_neg: case int64_neg: return Word(-a);
    case int_and: case int64_and: return left & right;
    case int_or: case int64_or: return left | right;
    case int_xor: case int64_xor: return left ^ right;
    case int_lsl: case int64_lsl: return Word(a << count);
    case int_mul: return Word(a * count);
    case int_quotient: return from_int(to_int(left) / to_int(right));
    case int_remainder: return from_int(to_int(left) % to_int(right));
    case int_lsr: return Word(a >> count) & ~1;
    case int_asr: return (left >> count) & ~1;
    case bool_not: return from_int(left == 0);
    case eq: return from_int(left == right);
    case ne: return from_int(left != right);
    case lt: return from_int(left < right);
    case le: return from_int(left <= right);
    case gt: return from_int(left > right);
    case ge: return from_int(left >= right);
    case word_compare: return order(left, right);
    case float_add: return bits(x + y);
    case float_sub: return bits(x - y);
    case float_mul: return bits(x * y);
    case float_div: return bits(x / y);
    case float_neg: return bits(-x);
    case float_abs: return bits(std::abs(x));
    case float_sqrt: return bits(std::sqrt(x));
    case float_eq: return from_int(x == y);
    case float_ne: return from_int(x != y);
    case float_lt: return from_int(x < y);
    case float_le: return from_int(x <= y);
    case float_gt: return from_int(x > y);
    case float_ge: return from_int(x >= y);
    case float_compare: return std::isunordered(x, y) ? order(std::isnan(y), std::isnan(x)) : order(x, y);
    case float_of_int: return bits(double(to_int(left)));
    case int_of_float: return from_int(int64_t(x));
    case int64_mul: return Word(a * b);
    case int64_quotient: return right == -1 ? Word(-a) : left / right;
    case int64_remainder: return right == -1 ? 0 : left % right;
    case int64_lsr: return Word(a >> count);
    case int64_asr: return left >> count;
    case int32_wrap: return int32_t(left);
    case int64_of_int: return to_int(left);
    case int_of_int64: return from_int(left);
    case float_of_int64: return bits(double(left));
    case int64_of_float: return int64_t(x);
    case bits_of_float: case float_of_bits: return left;
    default: return std::nullopt;
  }
  // clang-format on
}

std::optional<Constant> fold(Operator op, const Constant& first, const Constant& last) {
  if (!is_number(first) || !is_number(last)) return std::nullopt;
  std::optional<Word> word = compute(op, word_of(first), word_of(last));
  if (!word) return std::nullopt;
  Kind kind = kind_of_result(op);
  return Constant{kind, kind == Kind::integer ? to_int(*word) : *word};
}

std::optional<ConstantId> fold(Operator op, std::span<const ConstantId> operands, Constants& constants) {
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

Operator operator_for(Compare::Kind kind, bool is_on_floats) {
  using enum Operator;
  // In the order of Compare::Kind.
  constexpr Operator on_words[] = {word_compare, eq, ne, lt, le, gt, ge};
  constexpr Operator on_floats[] = {float_compare, float_eq, float_ne, float_lt,
                                    float_le,      float_gt, float_ge};
  return (is_on_floats ? on_floats : on_words)[static_cast<size_t>(kind)];
}

std::optional<ConstantId> fold(Compare::Kind kind, ConstantId left, ConstantId right, Constants& constants) {
  Kind own = constants[left].kind;
  if (own != constants[right].kind) return std::nullopt;
  if (own == Kind::string) {
    left = constants.integer(constants[left].text.compare(constants[right].text));
    right = constants.integer(0);
  }
  if (!is_number(constants[left])) return std::nullopt;
  return fold(operator_for(kind, own == Kind::floating), std::array{left, right}, constants);
}

}  // namespace miser::mir
