#include "frontend/format.h"

#include <fmt/core.h>

namespace miser {
namespace {

constexpr int64_t max_width = 1'000'000'000;

bool is_one_of(char character, std::string_view set) { return set.find(character) != std::string_view::npos; }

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
    for (;; ++at_) {
      switch (peek()) {
        case '-': piece.left_justified = true; break;
        case '0': piece.zero_padded = true; break;
        case '+': piece.plus_sign = true; break;
        case ' ': piece.space_sign = true; break;
        case '#': piece.alternate = true; break;
        default: return;
      }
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
        piece.precision.kind = FormatNumber::Kind::literal;
    }
    piece.size = size();
    if (at_ == format_.size())
      return fail("this format ends in the middle of a conversion; `%%` is a percent sign");
    piece.conversion = format_[at_++];
    if (piece.conversion == '[') skip_character_set();
    piece.text = format_.substr(start, at_ - start);
    if (piece.conversion == '%') return add_text('%');
    if (is_one_of(piece.conversion, "nlLNr{(")) {
      return fail(fmt::format("the conversion `{}` is not supported", piece.text), true);
    }
    if (!is_one_of(piece.conversion, "diuxXosScCfFeEgGhHbBat![")) {
      return fail(fmt::format("`{}` is not a conversion; `%%` is a percent sign", piece.text));
    }
    if (is_one_of(piece.conversion, "cCat!")) {  // OCaml pads none of these.
      if (piece.width.kind == FormatNumber::Kind::argument)
        fail(fmt::format("`{}` takes no width", piece.text));
      piece.width = piece.precision = {};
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
