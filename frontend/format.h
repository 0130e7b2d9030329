// Parses the format strings of Printf and Scanf, for the type checker and for lowering.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace miser {

struct FormatNumber {                                       // A width or a precision.
  enum class Kind : uint8_t { absent, literal, argument };  // `*` takes an argument, before the value's.
  Kind kind = Kind::absent;
  int64_t value = 0;
};

// Literal text, or one conversion.
struct FormatPiece {
  enum class Size : uint8_t { plain, int32, int64 };  // `%d`, `%ld`, `%Ld`

  char conversion = 0;  // One of `diuxXonsScCfFeEgGhHbBat![`, or 0 for text.
  std::string text;     // The text, with `%%` decoded; or the conversion as written, such as `%-5d`.
  Size size = Size::plain;
  bool left_justified = false;  // `-`
  bool zero_padded = false;     // `0`
  bool plus_sign = false;       // `+`
  bool space_sign = false;      // ` `
  bool alternate = false;       // `#`
  bool is_skipped = false;      // Scanf's `%_d`, which has no argument.
  FormatNumber width;
  FormatNumber precision;
};

struct FormatError {
  std::string message;
  bool is_unsupported = false;  // OCaml would accept it.
};

struct ParsedFormat {
  std::vector<FormatPiece> pieces;  // No two pieces of text are adjacent.
  std::optional<FormatError> error;
};

ParsedFormat parse_format(std::string_view format);

}  // namespace miser
