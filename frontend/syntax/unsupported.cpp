// Recognises valid OCaml that Miser leaves out, from the tokens around the one that stopped the parser.
// What the grammar expected tells `let x = new counter` from `let new = 1`, which is only a slip.
#include <fmt/core.h>

#include "frontend/syntax/stuck.h"

namespace miser::syntax {
namespace {

using enum Parser::token::token_kind_type;

struct Feature {
  std::string_view subject;  // With its verb.
  std::string_view instead;
};

constexpr Feature objects{"objects and classes are", "use a record of functions, or a module"};
constexpr Feature effects{"effects are", "use exceptions or callbacks"};
constexpr Feature extensions{
    "extension nodes are",
    "Miser runs no preprocessor, and knows only `[%break]`, `[%continue]` and `[%return e]`"};
constexpr Feature non_ascii_names{"non-ASCII identifiers are",
                                  "spell the name with a-z, A-Z, digits, `_` and `'`"};
constexpr Feature directives{"toplevel directives are",
                             "remove it, and name other files on the command line"};

const Feature* when(bool condition, const Feature& feature) { return condition ? &feature : nullptr; }

bool is_name(TokenKind kind) { return kind == LOWER_NAME || kind == UPPER_NAME; }

bool wants_operand(const Stuck& stuck) { return stuck.expects_expression() || stuck.expects_argument(); }

// The kind of the token before this one, past any `[@attribute]`.
TokenKind previous(const Stuck& stuck) {
  int offset = -1;
  while (stuck.kind(offset) == ATTRIBUTE) --offset;
  return stuck.kind(offset);
}

// `| effect E, k ->`. Elsewhere `effect` is an ordinary name, as it was before OCaml 5.3.
bool is_effect_case(const Stuck& stuck) {
  return stuck.text(-1) == "effect" && is_one_of(stuck.kind(-2), {BAR, WITH}) && !stuck.expects_operator();
}

const Feature* from_hash(const Stuck& stuck) {
  bool is_comment = stuck.starts_line() && stuck.span(1).begin != stuck.span().end;
  if (is_comment || !is_name(stuck.kind(1))) return nullptr;
  if (stuck.expects_item() && (stuck.starts_line() || stuck.expects_expression())) return &directives;
  return &objects;
}

const Feature* recognise(const Stuck& stuck) {
  if (is_effect_case(stuck)) return &effects;
  TokenKind after = stuck.kind(1);
  switch (stuck.kind()) {
    case OBJECT: {
      bool has_body =
          is_one_of(after, {VAL, METHOD, END, LEFT_PAREN, CLASS_KEYWORD, CONSTRAINT, ATTRIBUTE, PRODUCT_OP});
      return when(wants_operand(stuck) && has_body, objects);
    }
    case NEW: return when(wants_operand(stuck) && is_name(after), objects);
    case CLASS:
      return when(
          stuck.expects_item() && is_one_of(after, {LOWER_NAME, TYPE, VIRTUAL, LEFT_BRACKET, ATTRIBUTE}),
          objects);
    case NON_ASCII_NAME: return &non_ascii_names;
    case EXTENSION_START:
    case QUOTED_EXTENSION: return &extensions;
    case HASH: return from_hash(stuck);
    case PRODUCT_OP: return when(stuck.text() == "%" && stuck.is_keyword(-1) && is_name(after), extensions);
    case COMPARE_OP: {
      bool opens_object = stuck.expects(QUOTE) || (previous(stuck) == LEFT_BRACE && stuck.expects(BEGIN));
      return when(opens_object && stuck.text().starts_with('<'), objects);
    }
    default: return nullptr;
  }
}

}  // namespace

bool report_unsupported(const Stuck& stuck, Diagnostics& diagnostics) {
  const Feature* feature = recognise(stuck);
  if (!feature) return false;
  Span span = stuck.span(feature == &effects ? -1 : 0);
  if (stuck.kind() == HASH) span = cover(span, stuck.span(1));
  diagnostics.error(Code::unsupported, span, fmt::format("{} not supported", feature->subject))
      .hint(std::string(feature->instead));
  return true;
}

}  // namespace miser::syntax
