// The one reader of format strings. The compiler types a literal with it, and the library runs a format with
// it, so the two cannot disagree about a format's arguments. It allocates nothing, and needs nothing of
// libstdc++.
//
//     "@[<v %d>%5s items@]"   =>   `@[` with "<v %d>" inside,   `%5s`,   " items",   `@]`
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <string_view>

namespace miser {

struct FormatNumber {                                       // A width or a precision.
  enum class Kind : uint8_t { absent, literal, argument };  // `*` takes an argument, before the value's.
  Kind kind = Kind::absent;
  int64_t value = 0;
};

// What follows a `%`.
struct FormatConversion {
  enum class Size : uint8_t { plain, int32, int64, nativeint };  // `%d`, `%ld`, `%Ld`, `%nd`
  enum Bit : int64_t {
    minus_bit = 0x100,
    zero_bit = 0x200,
    plus_bit = 0x400,
    space_bit = 0x800,
    hash_bit = 0x1000,
    precision_bit = 0x2000
  };

  char conversion = 0;  // One of `diuxXo sScCbB fFeEgGhH at!r[({` or the counters `nlLN`. Otherwise 0.
  Size size = Size::plain;
  bool left_justified = false;  // `-`
  bool zero_padded = false;     // `0`
  bool plus_sign = false;       // `+`
  bool space_sign = false;      // ` `
  bool alternate = false;       // `#`
  bool is_skipped = false;      // Scanf's `%_d`, which has no argument.
  FormatNumber width;
  FormatNumber precision;

  bool is_one_of(std::string_view letters) const { return letters.find(conversion) != letters.npos; }

  // The letter and the flags, as the runtime's `miser_format_*` functions take them.
  int64_t encoded() const {
    return conversion | left_justified * minus_bit | zero_padded * zero_bit | plus_sign * plus_bit |
           space_sign * space_bit | alternate * hash_bit |
           (precision.kind != FormatNumber::Kind::absent) * precision_bit;
  }
  static constexpr int size_shift = 16;
  int64_t encoded_with_size() const { return encoded() | int64_t(size) << size_shift; }
};

// runtime/stdlib/miser_format.ml has the same kinds, in the same order.
struct FormatToken : FormatConversion {
  enum class Kind : uint8_t { text, conversion, directive, error };
  Kind kind = Kind::text;
  // What follows the `@` of one of Format's directives. `@;<1 2>` keeps its numbers in `width` and
  // `precision`, and `@<3>` in `width`.
  char directive = 0;
  // Text, decoded: `%%` is "%" and `%,` is empty. A directive, as Printf prints it. The rest, as written.
  std::string_view text;
  std::string_view inner;    // The format inside `%(..%)` or `%{..%}`, or the `<..>` after `@[` or `@{`.
  std::bitset<256> members;  // Of `%[..]`.
  const char* error = nullptr;
  bool repeats_flag = false, has_bare_point = false;  // Only a format that is read at run time may.
};

class FormatReader {
 public:
  explicit FormatReader(std::string_view format) : format_(format) {}

  bool is_done() const { return at_ >= format_.size(); }

  FormatToken next() {
    token_ = {};
    const size_t start = at_;
    if (accept('%')) {
      after_percent(start);
    } else if (accept('@')) {
      after_at(start);
    } else {
      at_ = std::min(format_.find_first_of("%@", at_), format_.size());
      token_.text = since(start);
    }
    if (token_.error) token_.kind = Kind::error;
    return token_;
  }

 private:
  using Kind = FormatToken::Kind;
  static constexpr int64_t max_number = (int64_t(1) << 57) - 9;  // The length of the longest string.

  bool sees(std::string_view set, size_t ahead = 0) const {
    return at_ + ahead < format_.size() && set.find(format_[at_ + ahead]) != set.npos;
  }
  bool accept(char character) {
    if (is_done() || format_[at_] != character) return false;
    ++at_;
    return true;
  }
  std::string_view since(size_t start) const { return {format_.data() + start, at_ - start}; }
  void fail(const char* error) {
    if (!token_.error) token_.error = error;
  }

  FormatNumber digits() {
    FormatNumber number;
    while (sees("0123456789")) {
      number = {FormatNumber::Kind::literal, number.value * 10 + (format_[at_++] - '0')};
      if (number.value <= max_number) continue;
      fail("has a number that is too large");
      number.value = 0;
    }
    return number;
  }

  // ---- Conversions ----

  void after_percent(size_t start) {
    if (sees("%@")) {
      ++at_;
      token_.text = since(start + 1);
    } else if (!accept(',')) {
      token_.kind = Kind::conversion;
      conversion();
      token_.text = since(start);
    }
  }

  void conversion() {
    token_.is_skipped = accept('_');
    flags();
    token_.width = accept('*') ? FormatNumber{FormatNumber::Kind::argument} : digits();
    if (accept('.')) {
      token_.precision = accept('*') ? FormatNumber{FormatNumber::Kind::argument} : digits();
      token_.has_bare_point = token_.precision.kind == FormatNumber::Kind::absent;
      if (token_.has_bare_point) token_.precision.kind = FormatNumber::Kind::literal;
    }
    if (sees("lLn") && sees("diuxXo", 1)) {
      using enum FormatConversion::Size;
      const char size = format_[at_++];
      token_.size = size == 'l' ? int32 : size == 'L' ? int64 : nativeint;
    }
    if (is_done()) return fail("ends the format in the middle of a conversion; `%%` is a percent sign");
    token_.conversion = format_[at_++];
    if (token_.conversion == '[') character_set();
    if (token_.is_one_of("({")) inner_format(token_.conversion == '(' ? ')' : '}');
    if (!token_.is_one_of("diuxXosScCbBfFeEgGhHat!r[({nlLN"))
      fail("is not a conversion; `%%` is a percent sign");
  }

  void flags() {
    while (sees("-0+ #")) {
      const char flag = format_[at_++];
      bool& is_set = flag == '-'   ? token_.left_justified
                     : flag == '0' ? token_.zero_padded
                     : flag == '+' ? token_.plus_sign
                     : flag == ' ' ? token_.space_sign
                                   : token_.alternate;
      token_.repeats_flag |= is_set;
      is_set = true;
    }
  }

  // A `]` that comes first is a member, and so is a `-` that is in no range.
  void character_set() {
    const bool is_negated = accept('^');
    for (bool is_first = true; is_first || !accept(']'); is_first = false) {
      if (is_done()) return fail("has no `]`");
      const uint8_t low = format_[at_++];
      uint8_t high = low;
      if (low == '%' && sees("%@")) {
        token_.members[uint8_t(format_[at_++])] = true;
        continue;
      }
      if ((low != '-' || is_first) && sees("-") && at_ + 1 < format_.size() && !sees("]", 1)) {
        ++at_;
        if (accept('%') && !sees("%@")) return fail("has a `%` on its own; write `%%`");
        high = format_[at_++];
      } else if (low == '%' && !sees("]-")) {
        return fail("has a `%` on its own; write `%%`");
      }
      for (int member = low; member <= high; ++member) token_.members[member] = true;
    }
    if (is_negated) token_.members.flip();
  }

  void inner_format(char closer) {
    const size_t start = at_;
    for (int64_t depth = 1; depth > 0;) {
      token_.inner = since(start);
      if (is_done()) return fail(closer == ')' ? "has no `%)`" : "has no `%}`");
      if (format_[at_++] != '%' || is_done()) continue;
      if (sees("_") && sees("({", 1)) ++at_;
      depth += int(sees("({")) - int(sees(")}"));
      ++at_;
    }
    if (format_[at_ - 1] != closer) fail("is closed by the wrong bracket");
  }

  // ---- Directives ----

  // An `@` is plain text at the end, and before a conversion.
  void after_at(size_t start) {
    token_.text = since(start);
    if (is_done() || (sees("%") && !sees("%", 1))) return;
    token_.kind = Kind::directive;
    token_.directive = format_[at_++];
    if (token_.directive == ';') break_size();
    if (token_.directive == '<') text_size();
    token_.text = since(start);
    if (token_.directive == '%') ++at_;
    if (token_.directive == '[' || token_.directive == '{') name();
  }

  // One of the numbers in angle brackets, with the spaces around it.
  FormatNumber spaced_number() {
    while (accept(' ')) continue;
    const bool is_negative = sees("0123456789", 1) && accept('-');
    FormatNumber number = digits();
    if (is_negative) number.value = -number.value;
    while (accept(' ')) continue;
    return number;
  }

  // Brackets that hold anything else are text, here and below.
  void break_size() {
    const size_t start = at_;
    if (accept('<')) {
      token_.width = spaced_number();
      token_.precision = spaced_number();
      if (token_.width.kind != FormatNumber::Kind::absent && accept('>')) return;
    }
    at_ = start;
    token_.width = {FormatNumber::Kind::literal, 1};
    token_.precision = {};
  }

  void text_size() {
    const size_t start = at_;
    token_.width = spaced_number();
    if (token_.width.kind != FormatNumber::Kind::absent && accept('>')) return;
    at_ = start;
    token_.width = {};
  }

  // `^^` puts `%,` between two formats, and a name does not reach from one into the other.
  void name() {
    const size_t start = at_;
    if (!sees("<")) return;
    const size_t close = format_.find('>', start);
    if (close == format_.npos) return;
    at_ = close + 1;
    if (since(start).find("%,") != format_.npos) at_ = start;
    token_.inner = since(start);
  }

  std::string_view format_;
  size_t at_ = 0;
  FormatToken token_;
};

}  // namespace miser
