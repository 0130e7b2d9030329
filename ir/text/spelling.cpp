#include "ir/text/spelling.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include "support/text.h"

namespace miser::text {

bool is_literal(std::string_view word) { return word.find_first_of("@+-0123456789") == 0; }

bool is_float_literal(std::string_view literal) {
  return !literal.starts_with("0x") && literal.find_first_of(".eEf") != std::string_view::npos;
}

std::string float_literal(double value) {
  if (!std::isfinite(value)) return fmt::format("0f{:016x}", std::bit_cast<uint64_t>(value));
  std::string shortest = fmt::format("{}", value);
  return shortest.find_first_of(".e") == std::string::npos ? shortest + ".0" : shortest;
}

std::optional<double> read_float(std::string_view literal) {
  if (literal.starts_with('+')) literal.remove_prefix(1);
  if (!literal.starts_with("0f")) return parse_number<double>(literal);
  std::optional<uint64_t> bits = parse_number<uint64_t>(literal.substr(2), 16);
  return bits ? std::optional(std::bit_cast<double>(*bits)) : std::nullopt;
}

std::optional<int64_t> read_integer(std::string_view literal) {
  if (literal.starts_with('+')) literal.remove_prefix(1);
  if (!literal.starts_with("0x")) return parse_number<int64_t>(literal);
  std::optional<uint64_t> bits = parse_number<uint64_t>(literal.substr(2), 16);
  return bits ? std::optional(int64_t(*bits)) : std::nullopt;
}

External default_external(const std::string& symbol) {
  constexpr Summary unknown{.nor = Verdict::top, .exn = Verdict::top, .div = Verdict::top};
  return runtime_external(symbol).value_or(External{.symbol = symbol, .name = symbol, .summary = unknown});
}

}  // namespace miser::text
