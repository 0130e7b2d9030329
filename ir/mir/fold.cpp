#include "ir/mir/fold.h"

#include <bit>
#include <cmath>

namespace miser::mir {
namespace {

using Kind = Constant::Kind;
using Folded = std::optional<ConstantId>;

bool is_number(const Constant& constant) {
  return constant.kind == Kind::integer || constant.kind == Kind::raw || constant.kind == Kind::floating;
}

int64_t word_of(const Constant& constant) {
  return constant.kind == Kind::integer ? constant.number * 2 : constant.number;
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

int compare_floats(double x, double y) {
  if (std::isnan(x) || std::isnan(y)) return int(std::isnan(y)) - int(std::isnan(x));
  return int(x > y) - int(x < y);
}

Folded fold_numbers(Operator op, const Constant& left, const Constant& right, Constants& constants) {
  const int64_t a = left.number;
  const int64_t b = right.number;
  const auto ua = static_cast<uint64_t>(a);  // Unsigned arithmetic wraps.
  const auto ub = static_cast<uint64_t>(b);
  const double x = left.as_float();
  const double y = right.as_float();
  auto integer = [&](auto number) -> Folded { return constants.integer(static_cast<int64_t>(number)); };
  auto raw = [&](auto number) -> Folded { return constants.raw(static_cast<int64_t>(number)); };
  auto floating = [&](double number) -> Folded { return constants.floating(number); };
  auto only_if = [](bool is_defined, auto compute) { return is_defined ? compute() : std::nullopt; };
  const bool is_shift = ub < 64;
  const bool fits = std::abs(x) < 0x1p62;

  using enum Operator;
  // clang-format off
  switch (op) {
    case int_add: return integer(ua + ub);
    case int_sub: return integer(ua - ub);
    case int_mul: return integer(ua * ub);
    case int_neg: return integer(-ua);
    case int_quotient: return only_if(b != 0, [&] { return integer(a / b); });
    case int_remainder: return only_if(b != 0, [&] { return integer(a % b); });
    case int_and: return integer(a & b);
    case int_or: return integer(a | b);
    case int_xor: return integer(a ^ b);
    case int_lsl: return only_if(is_shift, [&] { return integer(ua << b); });
    case int_lsr: return only_if(is_shift, [&] { return integer(ua << 1 >> b >> 1); });
    case int_asr: return only_if(is_shift, [&] { return integer(a >> b); });
    case bool_not: return integer(a == 0);
    case lt: return integer(word_of(left) < word_of(right));
    case le: return integer(word_of(left) <= word_of(right));
    case gt: return integer(word_of(left) > word_of(right));
    case ge: return integer(word_of(left) >= word_of(right));
    case word_compare: return integer(int(word_of(left) > word_of(right)) - int(word_of(left) < word_of(right)));
    case float_add: return floating(x + y);
    case float_sub: return floating(x - y);
    case float_mul: return floating(x * y);
    case float_div: return floating(x / y);
    case float_neg: return floating(-x);
    case float_abs: return floating(std::abs(x));
    case float_sqrt: return floating(std::sqrt(x));
    case float_eq: return integer(x == y);
    case float_ne: return integer(x != y);
    case float_lt: return integer(x < y);
    case float_le: return integer(x <= y);
    case float_gt: return integer(x > y);
    case float_ge: return integer(x >= y);
    case float_compare: return integer(compare_floats(x, y));
    case float_of_int: case float_of_int64: return floating(static_cast<double>(a));
    case int_of_float: return only_if(fits, [&] { return integer(x); });
    case int64_add: return raw(ua + ub);
    case int64_sub: return raw(ua - ub);
    case int64_mul: return raw(ua * ub);
    case int64_neg: return raw(-ua);
    case int64_quotient: return only_if(b != 0 && b != -1, [&] { return raw(a / b); });
    case int64_remainder: return only_if(b != 0 && b != -1, [&] { return raw(a % b); });
    case int64_and: return raw(a & b);
    case int64_or: return raw(a | b);
    case int64_xor: return raw(a ^ b);
    case int64_lsl: return only_if(is_shift, [&] { return raw(ua << b); });
    case int64_lsr: return only_if(is_shift, [&] { return raw(ua >> b); });
    case int64_asr: return only_if(is_shift, [&] { return raw(a >> b); });
    case int32_wrap: return raw(static_cast<int32_t>(a));
    case int64_of_int: case bits_of_float: return raw(a);
    case int_of_int64: return integer(a);
    case int64_of_float: return only_if(fits, [&] { return raw(x); });
    case float_of_bits: return floating(x);
    default: return std::nullopt;
  }
  // clang-format on
}

}  // namespace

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
  return is_number(first) && is_number(last) ? fold_numbers(op, first, last, constants) : std::nullopt;
}

}  // namespace miser::mir
