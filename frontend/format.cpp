#include "frontend/format.h"

#include <fmt/core.h>

namespace miser {
namespace {

// What a conversion has that means nothing for it, and that OCaml therefore rejects. Empty if all is well.
std::string_view meaningless_part(const FormatToken& token) {
  using Kind = FormatNumber::Kind;
  bool is_float = token.is_one_of("fFeEgGhH");
  bool has_width = token.width.kind != Kind::absent;
  bool has_precision = token.precision.kind != Kind::absent;
  bool has_star = token.width.kind == Kind::argument || token.precision.kind == Kind::argument;
  bool has_sign = token.plus_sign || token.space_sign;
  if (token.repeats_flag) return "a flag twice";
  if (token.has_bare_point) return "a `.` without a precision";
  if (token.left_justified && !has_width) return "`-` without a width";
  if (token.left_justified && token.zero_padded) return "both `-` and `0`";
  if (token.plus_sign && token.space_sign) return "both `+` and a space";
  if (token.is_skipped && (has_star || token.plus_sign || token.left_justified))
    return "`_` with a flag or `*`";
  if (token.is_skipped && token.is_one_of("at!")) return "`_`";
  if (has_sign && !is_float && !token.is_one_of("di")) return "a sign";
  if (token.is_skipped && has_precision && !is_float) return "both `_` and a precision";
  if (token.is_skipped && token.zero_padded && has_width) return "both `_` and `0`";
  if (is_float) return "";
  if (has_sign && token.alternate && token.is_one_of("di")) return "both `#` and a sign";
  if (token.is_one_of("diuxXo"))
    return token.zero_padded && has_width && has_precision ? "both `0` and a precision" : "";
  if (has_precision) return "a precision";
  if (token.alternate) return "`#`";
  if (token.is_one_of("Cat!rnlLN")) return has_width || token.zero_padded ? "a width" : "";
  if (token.is_one_of("c[({") && (has_star || token.left_justified)) return "`-` or `*`";
  if (token.conversion == 'c' && token.width.value != 0) return "a width";
  return has_width && token.zero_padded ? "`0`" : "";
}

// Gives the error, if there is one.
std::optional<std::string> add_pieces(std::string_view format, std::vector<FormatPiece>& pieces) {
  for (FormatReader reader(format); !reader.is_done();) {
    FormatToken token = reader.next();
    if (token.error) return fmt::format("`{}` {}", token.text, token.error);
    if (token.kind == FormatToken::Kind::conversion && !meaningless_part(token).empty())
      return fmt::format("the conversion `{}` cannot have {}", token.text, meaningless_part(token));
    if (token.conversion) {
      pieces.push_back({token, std::string(token.text), {}});
    } else if (!token.text.empty()) {
      if (pieces.empty() || pieces.back().conversion) pieces.emplace_back();
      pieces.back().text += token.text;
    }
    if (auto error = add_pieces(token.inner, token.conversion ? pieces.back().inner : pieces)) return error;
  }
  return std::nullopt;
}

}  // namespace

ParsedFormat parse_format(std::string_view format) {
  ParsedFormat parsed;
  parsed.error = add_pieces(format, parsed.pieces);
  return parsed;
}

}  // namespace miser
