// Reads numbers from text by OCaml's rules, and has the float functions that need a C int or float.
#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "runtime/exceptions.h"

namespace miser::runtime {
namespace {

// More than any base, if it is no digit.
unsigned digit_value(char character) {
  if (character >= '0' && character <= '9') return character - '0';
  const char lower = char(character | 0x20);
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : UINT_MAX;
}

// The base that a prefix such as 0x asks for, or 0 if there is none.
unsigned prefixed_base(const char* text) {
  if (text[0] != '0') return 0;
  switch (text[1] | 0x20) {
    case 'x': return 16;
    case 'o': return 8;
    case 'b': return 2;
    case 'u': return 10;
    default: return 0;
  }
}

// A plain decimal must fit in `bits` bits with its sign. A prefixed one may use them all, and the caller
// wraps it.
std::optional<int64_t> parse_integer(Word string, int bits) {
  const char* text = bytes(string);
  const char* const end = text + length(string);
  const bool negative = *text == '-';
  if (negative || *text == '+') text += 1;
  const unsigned prefix = prefixed_base(text);
  if (prefix) text += 2;
  const unsigned base = prefix ? prefix : 10;
  if (digit_value(*text) >= base) return std::nullopt;

  uint64_t magnitude = 0;
  for (; text < end; ++text) {
    if (*text == '_') continue;
    const unsigned digit = digit_value(*text);
    if (digit >= base || __builtin_mul_overflow(magnitude, base, &magnitude) ||
        __builtin_add_overflow(magnitude, digit, &magnitude)) {
      return std::nullopt;
    }
  }
  const uint64_t unsigned_max = UINT64_MAX >> (64 - bits);
  if (magnitude > (prefix ? unsigned_max : unsigned_max / 2 + negative)) return std::nullopt;
  return int64_t(negative ? -magnitude : magnitude);
}

// The text must be followed by a NUL.
std::optional<double> parse_c_float(const char* text, const char* end) {
  char* stop;
  const double number = std::strtod(text, &stop);
  return stop == end && end != text ? std::optional(number) : std::nullopt;
}

std::optional<double> parse_float(Word string) {
  const char* const text = bytes(string);
  const char* const end = text + length(string);
  if (std::find(text, end, '_') == end) return parse_c_float(text, end);
  char* const copy = static_cast<char*>(std::malloc(length(string)));
  if (!copy) return std::nullopt;
  char* const copy_end = std::remove_copy(text, end, copy, '_');
  *copy_end = 0;
  const std::optional<double> number = parse_c_float(copy, copy_end);
  std::free(copy);
  return number;
}

}  // namespace

extern "C" {

Word miser_int_of_string(Word string) {
  if (const auto number = parse_integer(string, 63)) return from_int(*number);
  raise_failure<"int_of_string">();
}

Word miser_int32_of_string(Word string) {
  if (const auto number = parse_integer(string, 32)) return int32_t(*number);
  raise_failure<"Int32.of_string">();
}

Word miser_int64_of_string(Word string) {
  if (const auto number = parse_integer(string, 64)) return *number;
  raise_failure<"Int64.of_string">();
}

double miser_float_of_string(Word string) {
  if (const auto number = parse_float(string)) return *number;
  raise_failure<"float_of_string">();
}

double miser_ldexp(double fraction, Word exponent) {
  return std::ldexp(fraction, int(to_int(exponent)));  // OCaml too keeps only the low 32 bits.
}

Word miser_single_bits(double number) { return std::bit_cast<int32_t>(float(number)); }
double miser_single_of_bits(Word bits) { return std::bit_cast<float>(int32_t(bits)); }

Word miser_frexp_exponent(double number) {
  int exponent = 0;
  std::frexp(number, &exponent);
  return from_int(exponent);
}
}

}  // namespace miser::runtime
