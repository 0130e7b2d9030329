#include "ir/text/spelling.h"

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cmath>

namespace miser::text {
namespace {

template <class Number, class... Base>
std::optional<Number> read_all(std::string_view digits, Base... base) {
  Number value{};
  auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base...);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return value;
}

}  // namespace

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
  if (!literal.starts_with("0f")) return read_all<double>(literal);
  std::optional<uint64_t> bits = read_all<uint64_t>(literal.substr(2), 16);
  return bits ? std::optional(std::bit_cast<double>(*bits)) : std::nullopt;
}

std::optional<int64_t> read_integer(std::string_view literal) {
  if (literal.starts_with('+')) literal.remove_prefix(1);
  if (!literal.starts_with("0x")) return read_all<int64_t>(literal);
  std::optional<uint64_t> bits = read_all<uint64_t>(literal.substr(2), 16);
  return bits ? std::optional(int64_t(*bits)) : std::nullopt;
}

External default_external(const std::string& symbol) {
  constexpr Summary unknown{.nor = Verdict::top, .exn = Verdict::top, .div = Verdict::top};
  return runtime_external(symbol).value_or(External{.symbol = symbol, .name = symbol, .summary = unknown});
}

}  // namespace miser::text
