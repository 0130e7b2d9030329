#include "frontend/format.h"

#include <fmt/core.h>

#include <utility>

namespace miser {
namespace {

constexpr int64_t max_width = 1'000'000'000;

bool is_one_of(char character, std::string_view set) { return set.find(character) != std::string_view::npos; }

bool* flag_for(char character, FormatPiece& piece) {
  switch (character) {
    case '-': return &piece.left_justified;
    case '0': return &piece.zero_padded;
    case '+': return &piece.plus_sign;
    case ' ': return &piece.space_sign;
    case '#': return &piece.alternate;
    default: return nullptr;
  }
}

// What a conversion has that means nothing for it, and that OCaml therefore rejects. Empty if all is well.
std::string_view meaningless_part(const FormatPiece& piece) {
  using Kind = FormatNumber::Kind;
  bool is_integer = is_one_of(piece.conversion, "diuxXo");
  bool is_float = is_one_of(piece.conversion, "fFeEgGhH");
  bool has_width = piece.width.kind != Kind::absent;
  bool has_precision = piece.precision.kind != Kind::absent;
  bool has_star = piece.width.kind == Kind::argument || piece.precision.kind == Kind::argument;
  bool has_sign = piece.plus_sign || piece.space_sign;
  if (piece.left_justified && !has_width) return "`-` without a width";
  if (piece.left_justified && piece.zero_padded) return "both `-` and `0`";
  if (piece.plus_sign && piece.space_sign) return "both `+` and a space";
  if (piece.is_skipped && (has_star || has_sign || piece.left_justified)) return "`_` with a flag or `*`";
  if (has_sign && !is_float && !is_one_of(piece.conversion, "di")) return "a sign";
  if (is_float) return "";
  if (is_integer) return piece.zero_padded && has_width && has_precision ? "both `0` and a precision" : "";
  if (has_precision) return "a precision";
  if (piece.alternate) return "`#`";
  if (has_width && is_one_of(piece.conversion, "ncCat!")) return "a width";
  return has_width && piece.zero_padded ? "`0`" : "";
}

class FormatParser {
 public:
  explicit FormatParser(std::string_view format) : format_(format) {}

  ParsedFormat parse() {
    while (at_ < format_.size() && !result_.error) {
      if (!accept('%')) {
        add_text(format_[at_++]);
      } else if (is_one_of(peek(), "%@")) {
        add_text(format_[at_++]);
      } else if (!accept(',')) {
        conversion();
      }
    }
    return std::move(result_);
  }

 private:
  char peek() const { return at_ < format_.size() ? format_[at_] : '\0'; }

  bool accept(char character) {
    if (peek() != character) return false;
    ++at_;
    return true;
  }

  void add_text(char character) {
    if (result_.pieces.empty() || result_.pieces.back().conversion) result_.pieces.emplace_back();
    result_.pieces.back().text += character;
  }

  void fail(std::string message, bool is_unsupported = false) {
    if (!result_.error) result_.error = FormatError{std::move(message), is_unsupported};
  }

  void flags(FormatPiece& piece) {
    while (bool* flag = flag_for(peek(), piece)) {
      if (std::exchange(*flag, true)) fail(fmt::format("this format repeats the flag `{}`", peek()));
      ++at_;
    }
  }

  FormatNumber number() {
    if (accept('*')) return {FormatNumber::Kind::argument};
    FormatNumber number;
    while (is_one_of(peek(), "0123456789")) {
      number = {FormatNumber::Kind::literal, number.value * 10 + (format_[at_++] - '0')};
      if (number.value > max_width) {
        fail("a width or precision in this format is too large");
        number.value = 0;
      }
    }
    return number;
  }

  FormatPiece::Size size() {
    bool is_integer = at_ + 1 < format_.size() && is_one_of(format_[at_ + 1], "diuxXo");
    if (is_integer && accept('l')) return FormatPiece::Size::int32;
    if (is_integer && accept('L')) return FormatPiece::Size::int64;
    return FormatPiece::Size::plain;
  }

  // A `]` that comes first is a member of the set.
  void skip_character_set() {
    accept('^');
    size_t close = format_.find(']', at_ + 1);
    if (close == std::string_view::npos) return fail("a `%[` in this format has no `]`");
    at_ = close + 1;
  }

  void conversion() {
    size_t start = at_ - 1;
    FormatPiece piece;
    piece.is_skipped = accept('_');
    flags(piece);
    piece.width = number();
    if (accept('.')) {
      piece.precision = number();
      if (piece.precision.kind == FormatNumber::Kind::absent)
        fail("a `.` in this format has no precision after it");
    }
    piece.size = size();
    if (at_ == format_.size())
      return fail("this format ends in the middle of a conversion; `%%` is a percent sign");
    piece.conversion = format_[at_++];
    if (piece.conversion == '[') skip_character_set();
    piece.text = format_.substr(start, at_ - start);

    bool is_nativeint = piece.conversion == 'n' && is_one_of(peek(), "diuxXo");
    if (is_nativeint || is_one_of(piece.conversion, "lLNr{(")) {
      return fail(fmt::format("the conversion `{}` is not supported", piece.text), true);
    }
    if (!is_one_of(piece.conversion, "diuxXonsScCfFeEgGhHbBat![")) {
      return fail(fmt::format("`{}` is not a conversion; `%%` is a percent sign", piece.text));
    }
    if (std::string_view part = meaningless_part(piece); !part.empty()) {
      return fail(fmt::format("the conversion `{}` cannot have {}", piece.text, part));
    }
    result_.pieces.push_back(std::move(piece));
  }

  std::string_view format_;
  size_t at_ = 0;
  ParsedFormat result_;
};

}  // namespace

ParsedFormat parse_format(std::string_view format) { return FormatParser(format).parse(); }

}  // namespace miser
