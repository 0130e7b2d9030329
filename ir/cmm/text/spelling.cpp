#include "ir/cmm/text/spelling.h"

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <map>

#include "support/cases.h"

namespace miser::cmm::text {
namespace {

// clang-format off
constexpr std::string_view operator_names[] = {
    "add", "sub", "mul", "mul_high", "div", "rem", "and", "or", "xor", "shl", "shr", "sar",
    "fadd", "fsub", "fmul", "fdiv", "sign_extend32", "fneg", "fabs", "fsqrt",
    "float_of_word", "word_of_float", "float_of_bits", "bits_of_float"};
constexpr std::string_view condition_names[] = {
    "eq", "ne", "lt", "le", "gt", "ge", "below", "below_eq", "above", "above_eq",
    "feq", "fne", "flt", "fle", "fgt", "fge"};
// clang-format on
static_assert(std::size(operator_names) == size_t(Operator::bits_of_float) + 1);
static_assert(std::size(condition_names) == size_t(Condition::fge) + 1);

std::map<std::string_view, Op> operations_by_name() {
  // clang-format off
  std::vector<Op> all{
      Integer{}, SlotAddress{}, Select{}, Load{}, Load{Width::byte}, Store{}, Store{Width::byte}, Alloc{},
      Call{}, Call{.is_tail = true}, CallIndirect{}, CallIndirect{.is_tail = true}, CallExternal{}, Opaque{},
      Mark{}, Mark{Mark::Kind::call}, Mark{Mark::Kind::raise}, Catch{}, Jump{},
      Branch{}, Switch{}, Return{}, Raise{}, Raise{true}, Unreachable{}};
  // clang-format on
  for (size_t i = 0; i < std::size(operator_names); ++i) all.push_back(Arithmetic{Operator(i)});
  for (size_t i = 0; i < std::size(condition_names); ++i) all.push_back(Compare{Condition(i)});
  std::map<std::string_view, Op> by_name;
  for (const Op& op : all) by_name.emplace(mnemonic(op), op);
  return by_name;
}

template <class Number, class... Base>
std::optional<Number> read_all(std::string_view digits, Base... base) {
  Number value{};
  auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base...);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return value;
}

}  // namespace

std::string_view mnemonic(const Op& op) {
  return match(
      op, [](Integer) { return "const"; }, [](Float) { return "const"; }, [](Address) { return "const"; },
      [](CodeAddress) { return "const"; }, [](SlotAddress) { return "slot"; },
      [](Arithmetic arithmetic) { return operator_names[size_t(arithmetic.op)].data(); },
      [](Compare compare) { return condition_names[size_t(compare.condition)].data(); },
      [](Select) { return "select"; },
      [](Load load) { return load.width == Width::byte ? "load_byte" : "load"; },
      [](Store store) { return store.width == Width::byte ? "store_byte" : "store"; },
      [](Alloc) { return "alloc"; }, [](Call call) { return call.is_tail ? "tail_call" : "call"; },
      [](CallIndirect call) { return call.is_tail ? "tail_call_indirect" : "call_indirect"; },
      [](CallExternal) { return "call_external"; }, [](Opaque) { return "opaque"; },
      [](Mark mark) { return mark.name(); }, [](Catch) { return "catch"; }, [](Jump) { return "jump"; },
      [](Branch) { return "branch"; }, [](Switch) { return "switch"; }, [](Return) { return "return"; },
      [](Raise raise) { return raise.notrace ? "raise_notrace" : "raise"; },
      [](Unreachable) { return "unreachable"; });
}

std::optional<Op> find_operation(std::string_view name) {
  static const std::map<std::string_view, Op> operations = operations_by_name();
  auto found = operations.find(name);
  if (found == operations.end()) return std::nullopt;
  return found->second;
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

}  // namespace miser::cmm::text
