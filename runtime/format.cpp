// Printf's conversions, each of which gives a string, and a format's tokens as values. stdlib/miser_format.ml
// describes both.
#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "runtime/channels.h"
#include "runtime/exceptions.h"
#include "runtime/format_syntax.h"
#include "runtime/numbers.h"
#include "runtime/strings.h"

namespace miser::runtime {
namespace {

struct Conversion {
  Conversion(Word spec_value, Word width_value, Word precision_value) {
    using enum FormatConversion::Bit;
    const int64_t spec = to_int(spec_value);
    letter = char(spec & 0xff);
    left_aligned = (spec & minus_bit) || width_value < 0;
    zero_padded = spec & zero_bit;
    positive_sign = spec & plus_bit ? '+' : spec & space_bit ? ' ' : 0;
    alternate = spec & hash_bit;
    has_precision = spec & precision_bit;
    width = std::abs(to_int(width_value));
    precision = std::abs(to_int(precision_value));
    const bool is_hexadecimal = letter == 'h' || letter == 'H' || (letter == 'F' && alternate);
    if (is_hexadecimal && precision_value < 0) has_precision = false;
    if (positive_sign && (letter == 'd' || letter == 'i' || letter == 'u')) alternate = false;
  }

  char letter;
  char positive_sign;  // Or 0.
  bool left_aligned, zero_padded, alternate, has_precision;
  int64_t width, precision;
};

// Text is put together outside the heap, so that writing it to a channel allocates nothing. Each step reads
// one buffer and fills the other.
Word scratch_string(int64_t size) {
  static struct {
    Word* words;
    int64_t count;
  } buffers[2];
  std::swap(buffers[0], buffers[1]);
  const int64_t count = layout::string_words(size);
  if (count > buffers[0].count) {
    void* grown = std::realloc(buffers[0].words, count * layout::word_bytes);
    if (!grown) raise_out_of_memory();
    buffers[0] = {static_cast<Word*>(grown), count};
  }
  buffers[0].words[0] = from_int(size);
  buffers[0].words[count - 1] = 0;
  return word(buffers[0].words);
}

Word scratch_copy(const char* text, int64_t size) {
  const Word copy = scratch_string(size);
  std::copy_n(text, size, bytes(copy));
  return copy;
}

Word in_heap(Word text) { return copy_string(bytes(text), length(text)); }

// The size of the sign or the 0x that leading zeros must follow.
int64_t prefix_size(Word number) {
  const char* text = bytes(number);
  if (text[0] == '+' || text[0] == '-' || text[0] == ' ') return 1;
  return text[0] == '0' && (text[1] == 'x' || text[1] == 'X') ? 2 : 0;
}

// Brings the text up to `size` by inserting `filler` at `position`.
Word widen(Word text, int64_t size, int64_t position, char filler) {
  const int64_t missing = size - length(text);
  if (missing <= 0) return text;
  if (size > layout::max_string_length) raise_out_of_memory();
  const Word result = scratch_string(size);
  char* out = std::copy_n(bytes(text), position, bytes(result));
  out = std::fill_n(out, missing, filler);
  std::copy_n(bytes(text) + position, length(text) - position, out);
  return result;
}

Word pad(const Conversion& conversion, Word text, bool with_zeros) {
  if (conversion.left_aligned) return widen(text, conversion.width, length(text), ' ');
  if (with_zeros) return widen(text, conversion.width, prefix_size(text), '0');
  return widen(text, conversion.width, 0, ' ');
}

// An integer before any padding. With `#`, decimal digits are grouped in threes and others get a prefix.
Word integer_text(const Conversion& conversion, int64_t number, int bits) {
  const char letter = conversion.letter;
  const bool is_signed = letter == 'd' || letter == 'i';
  const unsigned base = letter == 'o' ? 8 : letter == 'x' || letter == 'X' ? 16 : 10;
  const char* digits = letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
  uint64_t magnitude = uint64_t(number) << (64 - bits) >> (64 - bits);
  if (is_signed && number < 0) magnitude = -uint64_t(number);

  char buffer[32];
  char* const end = buffer + sizeof buffer;
  char* start = end;
  for (int count = 0; count == 0 || magnitude != 0; ++count, magnitude /= base) {
    if (conversion.alternate && base == 10 && count > 0 && count % 3 == 0) *--start = '_';
    *--start = digits[magnitude % base];
  }
  if (conversion.alternate && base != 10 && number != 0) {
    if (base == 16) *--start = letter;
    *--start = '0';
  }
  if (is_signed && (number < 0 || conversion.positive_sign))
    *--start = number < 0 ? '-' : conversion.positive_sign;
  return scratch_copy(start, end - start);
}

Word format_integer(const Conversion& conversion, int64_t number, int bits) {
  Word text = integer_text(conversion, number, bits);
  const int64_t prefix = prefix_size(text);
  if (conversion.has_precision) text = widen(text, prefix + conversion.precision, prefix, '0');
  return pad(conversion, text, conversion.zero_padded && !conversion.has_precision);
}

// C's conversion of that letter. A negative precision is C's default.
Word c_float_text(char letter, char positive_sign, int64_t precision, double number) {
  if (precision > INT_MAX / 2) raise_out_of_memory();
  const char with_sign[] = {'%', positive_sign, '.', '*', letter, 0};
  const char without_sign[] = {'%', '.', '*', letter, 0};
  const char* format = positive_sign ? with_sign : without_sign;
  char buffer[64];
  const int size = std::snprintf(buffer, sizeof buffer, format, int(precision), number);
  if (size < 0) raise_out_of_memory();
  if (size < int(sizeof buffer)) return scratch_copy(buffer, size);
  const Word text = scratch_string(size);
  std::snprintf(bytes(text), size + 1, format, int(precision), number);
  return text;
}

// Adds a point to what would otherwise read as an integer.
Word as_float_literal(Word text) {
  const bool is_integer = int64_t(std::strspn(bytes(text), "0123456789+- ")) == length(text);
  return is_integer ? widen(text, length(text) + 1, length(text), '.') : text;
}

// %F, which writes OCaml's own syntax.
Word literal_text(const Conversion& conversion, double number) {
  if (std::isnan(number)) return static_string<"nan">();
  if (std::isinf(number)) return number > 0 ? static_string<"infinity">() : static_string<"neg_infinity">();
  const int64_t default_precision = conversion.alternate ? -1 : 12;
  const int64_t precision = conversion.has_precision ? conversion.precision : default_precision;
  return as_float_literal(
      c_float_text(conversion.alternate ? 'a' : 'g', conversion.positive_sign, precision, number));
}

Word float_text(const Conversion& conversion, double number) {
  if (conversion.letter == '.') return as_float_literal(c_float_text('g', 0, 12, number));
  if (conversion.letter == 'F') return literal_text(conversion, number);
  const int64_t precision = conversion.has_precision ? conversion.precision : -1;
  const char letter = conversion.letter == 'h' ? 'a' : conversion.letter == 'H' ? 'A' : conversion.letter;
  const Word text = c_float_text(letter, conversion.positive_sign, precision, number);
  if (letter == conversion.letter || !std::isinf(number)) return text;
  const Word longer = widen(text, length(text) + 5, length(text), ' ');
  std::copy_n(letter == 'a' ? "inity" : "INITY", 5, bytes(longer) + length(text));
  return longer;
}

Word string_of(std::string_view text) {
  return text.empty() ? static_string<"">() : copy_string(text.data(), int64_t(text.size()));
}

// A `Miser_format.token`.
Word token_record(FormatToken token) {
  // Only a format that is read at run time may give text a precision. It stands for a missing width.
  const bool has_width =
      token.width.kind != FormatNumber::Kind::absent || (token.zero_padded && !token.left_justified);
  if (token.is_one_of("sSbB") && !has_width && !token.error) std::swap(token.width, token.precision);
  Word inner = token.error ? copy_string(token.error) : string_of(token.inner);
  if (token.conversion == '[' && !token.error) {
    inner = new_string(256);
    for (int character = 0; character < 256; ++character) bytes(inner)[character] = token.members[character];
  }
  return new_tuple({from_int(int(token.kind)), from_int(uint8_t(token.conversion | token.directive)),
                    from_int(token.encoded()), from_int(int(token.size)), from_bool(token.is_skipped),
                    from_int(int(token.width.kind)), from_int(token.width.value),
                    from_int(int(token.precision.kind)), from_int(token.precision.value),
                    string_of(token.text), inner});
}

}  // namespace

extern "C" {

Word miser_format_tokens(Word format) {
  Word list = from_int(0);
  Word* end = &list;
  for (FormatReader reader(text_of(format)); !reader.is_done();) {
    FormatToken token = reader.next();
    if (token.text.empty()) continue;
    if (token.error) token.width.value = token.text.data() + token.text.size() - bytes(format);
    store(*end, new_tuple({token_record(token), from_int(0)}));
    end = &fields(*end)[1];
  }
  return list;
}

Word miser_string_of_int(Word value) {
  const Decimal decimal(to_int(value));
  return copy_string(decimal.text(), decimal.size());
}

Word miser_string_of_float(double value) { return in_heap(float_text({from_int('.'), 0, 0}, value)); }

Word miser_format_int(Word spec, Word width, Word precision, Word value) {
  return in_heap(format_integer({spec, width, precision}, to_int(value), 63));
}
Word miser_format_int32(Word spec, Word width, Word precision, Word value) {
  return in_heap(format_integer({spec, width, precision}, value, 32));
}
Word miser_format_int64(Word spec, Word width, Word precision, Word value) {
  return in_heap(format_integer({spec, width, precision}, value, 64));
}

Word miser_format_float(Word spec, Word width, Word precision, double value) {
  const Conversion conversion(spec, width, precision);
  return in_heap(pad(conversion, float_text(conversion, value), conversion.zero_padded));
}

Word miser_format_string(Word spec, Word width, Word precision, Word value) {
  const Conversion conversion(spec, width, precision);
  const Word text = conversion.letter == 'S' ? quoted(text_of(value), '"') : value;
  return length(text) >= conversion.width ? text : in_heap(pad(conversion, text, /*with_zeros=*/false));
}

// Any conversion of a value. The letter `.` stands for `string_of_float`.
Word miser_output_converted(Channel* channel, Word spec, Word width, Word precision, Word value) {
  const Conversion conversion(spec, width, precision);
  const auto is_among = [&](const char* letters) {
    return std::strchr(letters, conversion.letter) != nullptr;
  };
  const auto size = FormatConversion::Size(to_int(spec) >> FormatConversion::size_shift);
  const char character = char(to_int(value));
  if (is_among("bB")) value = value ? static_string<"true">() : static_string<"false">();
  if (is_among("S")) value = quoted(text_of(value), '"', scratch_string);
  const Word text = is_among("c")      ? scratch_copy(&character, 1)
                    : is_among("C")    ? quoted({&character, 1}, '\'', scratch_string)
                    : is_among("sSbB") ? pad(conversion, value, /*with_zeros=*/false)
                    : !is_among("diuxXo")
                        ? pad(conversion, float_text(conversion, to_double(value)), conversion.zero_padded)
                    : size == FormatConversion::Size::plain
                        ? format_integer(conversion, to_int(value), 63)
                        : format_integer(conversion, value, size == FormatConversion::Size::int32 ? 32 : 64);
  output(channel, bytes(text), length(text));
  return unit;
}

Word miser_format_append(Word front, Word back) { return join({front, static_string<"%,">(), back}); }
Word miser_printer_for(Word /*action*/, Word /*format*/, Word interpreter) { return interpreter; }

// OCaml never pads a character.
Word miser_format_char(Word spec, Word width, Word precision, Word value) {
  const char character = char(to_int(value));
  return Conversion(spec, width, precision).letter == 'C' ? quoted({&character, 1}, '\'')
                                                          : copy_string(&character, 1);
}
}

}  // namespace miser::runtime
