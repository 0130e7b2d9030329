#include "frontend/syntax/literals.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include "support/text.h"

namespace miser::syntax {
namespace {

using Kind = Constant::Kind;

std::string without_underscores(std::string_view text) {
  std::string digits(text);
  std::erase(digits, '_');
  return digits;
}

int base_of(std::string_view number) {
  int letter = number.size() > 1 ? std::tolower(number[1]) : 0;
  return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

int bits_of(Kind kind) { return kind == Kind::int32 ? 32 : kind == Kind::integer ? 63 : 64; }

int64_t wrap(uint64_t value, Kind kind) {
  int spare = 64 - bits_of(kind);
  return static_cast<int64_t>(value << spare) >> spare;
}

std::string out_of_range(Kind kind) {
  constexpr const char* types[] = {"an `int`", "an `int32`", "an `int64`", "a `nativeint`"};  // By kind.
  uint64_t half = uint64_t{1} << (bits_of(kind) - 1);
  return fmt::format("this number is too big for {0}\n{0} runs from -{1} to {2}", types[size_t(kind)], half,
                     half - 1);
}

void append_utf8(std::string& bytes, uint32_t scalar) {
  int continuations = (scalar >= 0x80) + (scalar >= 0x800) + (scalar >= 0x10000);
  constexpr uint32_t leader[] = {0, 0xC0, 0xE0, 0xF0};
  bytes += static_cast<char>(leader[continuations] | scalar >> (6 * continuations));
  while (continuations-- > 0) bytes += static_cast<char>(0x80 | (scalar >> (6 * continuations) & 0x3F));
}

// Decodes what stands between the quotes of a string or a character.
class Unescaper {
 public:
  Unescaper(std::string_view body, bool has_escapes) : rest_(body), has_escapes_(has_escapes) {}

  Decoded run() && {
    while (!rest_.empty() && !result_.mistake) {
      if (rest_.starts_with("\r\n")) {
        emit('\n', 2);
      } else if (has_escapes_ && rest_[0] == '\\') {
        escape();
      } else {
        emit(rest_[0], 1);
      }
    }
    return std::move(result_);
  }

 private:
  void emit(char byte, size_t length) {
    result_.value.string += byte;
    rest_.remove_prefix(length);
  }

  void escape() {
    constexpr std::string_view written = "\\\"'ntbr ", meant = "\\\"'\n\t\b\r ";
    if (size_t at = written.find(rest_[1]); at != written.npos) return emit(meant[at], 2);
    if (line_continuation() || byte_code("\\", 3, 10) || byte_code("\\x", 2, 16) || byte_code("\\o", 3, 8) ||
        unicode()) {
      return;
    }
    emit('\\', 1);  // An unknown escape stands for both its characters.
  }

  bool line_continuation() {
    size_t newline = rest_.find_first_not_of('\r', 1);
    if (newline == rest_.npos || rest_[newline] != '\n') return false;
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t", newline + 1), rest_.size()));
    return true;
  }

  bool byte_code(std::string_view prefix, size_t digits, int base) {
    size_t length = prefix.size() + digits;
    if (!rest_.starts_with(prefix) || rest_.size() < length) return false;
    std::optional<uint64_t> code = parse_number<uint64_t>(rest_.substr(prefix.size(), digits), base);
    if (!code) return false;
    if (*code > 255)
      reject(length, fmt::format("this escape is the code {}, but a byte is at most 255", *code));
    emit(static_cast<char>(*code), length);
    return true;
  }

  bool unicode() {
    constexpr std::string_view prefix = "\\u{";
    if (!rest_.starts_with(prefix)) return false;
    size_t close = rest_.find_first_not_of("0123456789abcdefABCDEF", prefix.size());
    if (close == rest_.npos || close == prefix.size() || rest_[close] != '}') return false;
    std::string_view digits = rest_.substr(prefix.size(), close - prefix.size());
    uint64_t scalar = digits.size() <= 6 ? *parse_number<uint64_t>(digits, 16) : UINT64_MAX;
    if (scalar > 0x10FFFF || (scalar >= 0xD800 && scalar <= 0xDFFF)) {
      reject(close + 1, "this escape is not a Unicode character");
    } else {
      append_utf8(result_.value.string, scalar);
    }
    rest_.remove_prefix(close + 1);
    return true;
  }

  void reject(size_t length, std::string message) {
    result_.mistake = {Code::syntax, rest_.substr(0, length), std::move(message)};
  }

  std::string_view rest_;
  bool has_escapes_;
  Decoded result_{.value = {.kind = Kind::string}};
};

}  // namespace

Decoded decode_integer(std::string_view text) {
  Kind kind = text.ends_with('l')   ? Kind::int32
              : text.ends_with('L') ? Kind::int64
              : text.ends_with('n') ? Kind::nativeint
                                    : Kind::integer;
  int base = base_of(text);
  std::string_view digits = text.substr(base == 10 ? 0 : 2);
  if (kind != Kind::integer) digits.remove_suffix(1);
  std::optional<uint64_t> magnitude = parse_number<uint64_t>(without_underscores(digits), base);

  // As in OCaml, a decimal may have the magnitude of the least integer, whatever its sign. The other bases
  // may fill the sign bit.
  uint64_t half = uint64_t{1} << (bits_of(kind) - 1);
  uint64_t largest = base == 10 ? half : half + (half - 1);
  if (!magnitude || *magnitude > largest) return {{.kind = kind}, {{Code::limit, text, out_of_range(kind)}}};
  return {{.kind = kind, .integer = wrap(*magnitude, kind)}};
}

Decoded decode_float(std::string_view text) {
  return {{.kind = Kind::floating, .floating = std::strtod(without_underscores(text).c_str(), nullptr)}};
}

Decoded decode_character(std::string_view text) {
  Decoded bytes = Unescaper(text.substr(1, text.size() - 2), true).run();
  auto code = static_cast<unsigned char>(bytes.value.string.back());
  return {{.kind = Kind::character, .integer = code}, std::move(bytes.mistake)};
}

Decoded decode_string(std::string_view text) {
  bool has_escapes = text.starts_with('"');
  size_t delimiter = has_escapes ? 1 : text.find('|') + 1;
  return Unescaper(text.substr(delimiter, text.size() - 2 * delimiter), has_escapes).run();
}

void negate(Constant& number) {
  if (number.kind == Kind::floating) {
    number.floating = -number.floating;
  } else {
    number.integer = wrap(0 - static_cast<uint64_t>(number.integer), number.kind);
  }
}

}  // namespace miser::syntax
