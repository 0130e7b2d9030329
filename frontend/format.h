// A literal format as the type checker and lowering see it: text and conversions. Format's directives take no
// arguments, and Printf prints them as they are, so here they are text.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/format_syntax.h"

namespace miser {

// Literal text, whose `conversion` is 0, or one conversion.
struct FormatPiece : FormatConversion {
  std::string text;  // The text, with `%%` decoded; or the conversion as written, such as `%-5d`.
  std::vector<FormatPiece> inner;  // The format inside `%(..%)` or `%{..%}`.

  // It is one of Scanf's or takes a format, so a call of Printf that has it is left to the library.
  bool needs_interpreter() const { return is_skipped || is_one_of("[({rnlLN"); }
};

struct ParsedFormat {
  std::vector<FormatPiece> pieces;  // No two pieces of text are adjacent.
  std::optional<std::string> error;
};

ParsedFormat parse_format(std::string_view format);

}  // namespace miser
