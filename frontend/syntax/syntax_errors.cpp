// Words a syntax error. Bison knows every token that could have come next, often forty of them; a reader
// wants the phrase that is missing, or the one token that would finish the phrase before.
#include <fmt/core.h>

#include "frontend/syntax/stuck.h"

namespace miser::syntax {
namespace {

using enum Parser::token::token_kind_type;

// ---- Lexical errors ----

struct Wording {
  std::string message;
  std::string hint;
};

Wording bad_character(const Stuck& stuck) {
  std::string_view text = stuck.text();
  auto byte = static_cast<unsigned char>(text[0]);
  if (text == "\u00A0") return {"this is a no-break space", "replace it with an ordinary space"};
  if (text.size() == 1 && (byte < ' ' || byte > '~')) {
    return {fmt::format("the byte 0x{:02X} can stand only in a string or a comment", byte)};
  }
  Wording wording{fmt::format("`{}` can stand only in a string or a comment", text)};
  if (text == "“" || text == "”") wording.hint = "write a straight quote: `\"`";
  if (text == "‘" || text == "’") wording.hint = "write a straight quote: `'`";
  if (text == "−" || text == "–" || text == "—") wording.hint = "write a hyphen: `-`";
  if (text == "→") wording.hint = "write `->`";
  if (text == "\\") wording.hint = "a function is written `fun x -> ...`, and a line needs no `\\` to go on";
  return wording;
}

std::optional<Wording> lexical_wording(const Stuck& stuck) {
  switch (stuck.kind()) {
    case BAD_CHARACTER: return bad_character(stuck);
    case BAD_NUMBER:
      return Wording{fmt::format("`{}` is not a number", stuck.text()),
                     "a name cannot start with a digit, and needs a space to follow a number"};
    case BAD_ESCAPE:
      return Wording{
          "this is not the escape of a character",
          R"(the escapes are `\\ \" \' \n \t \b \r`, and codes such as `\065`, `\x41` and `\o101`)"};
    case UNCLOSED_STRING: {
      std::string closer =
          stuck.text() == "\"" ? "\"" : fmt::format("|{}}}", stuck.text().substr(1, stuck.text().size() - 2));
      return Wording{
          "this string is never closed",
          fmt::format("end it with `{}`, or look for an earlier string that lacks its end", closer)};
    }
    case UNCLOSED_COMMENT:
      return Wording{"this comment is never closed",
                     stuck.rest_of_file().starts_with("(*)")
                         ? "to name the operator, add spaces: `( * )`"
                         : "end it with `*)`; comments nest, so each `(*` needs its own"};
    case UNCLOSED_STRING_IN_COMMENT:
      return Wording{"this comment holds a string that is never closed",
                     "quotes must pair up even in a comment"};
    case ATTRIBUTE_START:
      return Wording{"this attribute needs a name and a closing `]`",
                     "an attribute looks like `[@inline never]`"};
    default: return std::nullopt;
  }
}

// ---- Grammar errors ----

std::string describe(TokenKind kind) {
  std::string_view name = Parser::symbol_name(static_cast<Parser::symbol_kind_type>(kind));
  return name.find(' ') == name.npos ? fmt::format("`{}`", name) : std::string(name);
}

std::string describe_found(const Stuck& stuck) {
  switch (stuck.kind()) {
    case END_OF_FILE:
    case STRING: return describe(stuck.kind());
    case CHARACTER: return "a character";
    case ATTRIBUTE:
    case ITEM_ATTRIBUTE:
    case FLOATING_ATTRIBUTE: return "an attribute";
    default: return fmt::format("`{}`", stuck.text());
  }
}

std::string_view missing_phrase(const Stuck& stuck) {
  if (stuck.expects_item()) return "";
  if (stuck.expects_expression()) return "an expression";
  if (stuck.expects_type()) return "a type";
  if (stuck.expects(STRUCT)) return "a module";
  if (stuck.expects(SIG)) return "a module type";
  if (stuck.expects_operator() || stuck.expects(ARROW) || stuck.expects(EQUAL)) return "";
  if (stuck.expects(REC)) return "a name or a pattern";
  if (stuck.expects_pattern()) return stuck.expects(LABEL) ? "a parameter" : "a pattern";
  return stuck.expects_argument() ? "a value" : "";
}

// The token that would finish the innermost unfinished phrase.
std::optional<TokenKind> missing_closer(const Stuck& stuck) {
  if (stuck.expects(END_OF_FILE)) return std::nullopt;
  for (TokenKind kind : {RIGHT_PAREN, RIGHT_BRACKET, RIGHT_ARRAY, RIGHT_BRACE, END, DONE, IN, THEN, DO, TO}) {
    if (stuck.expects(kind)) return kind;
  }
  if (stuck.expects(EQUAL) && !stuck.expects_operator()) return EQUAL;
  if (stuck.expects(ARROW)) return ARROW;
  return stuck.expects(WITH) ? std::optional(WITH) : std::nullopt;
}

std::optional<int> find_opener(const Stuck& stuck, TokenKind closer) {
  switch (closer) {
    case IN: return stuck.find_before({LET, LET_OP}, IN);
    case THEN: return stuck.find_before({IF}, THEN);
    case WITH: return stuck.find_before({MATCH, TRY}, WITH);
    case DO: return stuck.find_before({WHILE, FOR}, DONE);
    case TO: return stuck.find_before({FOR}, DONE);
    case EQUAL:
    case ARROW: return std::nullopt;
    default: return stuck.open_bracket();
  }
}

// For the few places that want neither a phrase nor a closer.
std::string list_expected(const Stuck& stuck) {
  std::vector<TokenKind> kinds;
  for (TokenKind kind :
       {LOWER_NAME, UPPER_NAME, STRING, COLON, DOT, QUOTE, COMMA, LEFT_PAREN, TYPE, MODULE}) {
    bool is_detail = is_one_of(kind, {LEFT_PAREN, QUOTE, TYPE, MODULE}) && stuck.expects(LOWER_NAME);
    if (stuck.expects(kind) && !is_detail) kinds.push_back(kind);
  }
  if (!kinds.empty() && kinds[0] == UPPER_NAME) kinds.resize(1);
  std::string list;
  for (size_t i = 0; i < kinds.size(); ++i) {
    list += (i == 0 ? "" : i + 1 == kinds.size() ? " or " : ", ") + describe(kinds[i]);
  }
  return list;
}

std::string headline(const Stuck& stuck, std::string_view phrase, std::optional<TokenKind> closer) {
  std::string found = describe_found(stuck);
  std::string expected(phrase);
  if (closer) expected += (phrase.empty() ? "" : " or ") + describe(*closer);
  if (closer == TO) expected += " or `downto`";
  if (expected.empty() && !stuck.expects_item()) expected = list_expected(stuck);
  if (!expected.empty()) return fmt::format("expected {}, but found {}", expected, found);

  if (stuck.nesting(0) < 0) return fmt::format("this {} has nothing to close", found);
  bool between_items = is_one_of(stuck.kind(-1), {END_OF_FILE, DOUBLE_SEMICOLON, STRUCT, SIG});
  return between_items ? fmt::format("expected a definition, but found {}", found)
                       : fmt::format("{} cannot continue this definition, or start a new one", found);
}

}  // namespace

bool report_lexical_error(const Stuck& stuck, Diagnostics& diagnostics) {
  std::optional<Wording> wording = lexical_wording(stuck);
  if (!wording) return false;
  Span span = stuck.span();
  Diagnostic& error = diagnostics.error(Code::syntax, span, std::move(wording->message));
  if (!wording->hint.empty()) error.hint(std::move(wording->hint));
  if (stuck.kind() == UNCLOSED_STRING_IN_COMMENT) {
    error.span.end = span.begin + 2;
    error.note({span.file, span.end - 1, span.end}, "the string opens here");
  }
  return true;
}

void report_grammar_error(const Stuck& stuck, Diagnostics& diagnostics) {
  bool starts_method =
      stuck.kind() == METHOD && is_one_of(stuck.kind(1), {LOWER_NAME, UPPER_NAME, VIRTUAL, ATTRIBUTE});
  if (starts_method && stuck.expects_expression() && !stuck.is_in_first_column()) {
    diagnostics.error(Code::method, stuck.span(), "a method cannot be defined inside an expression")
        .hint("move it to the top level");
    return;
  }

  std::optional<TokenKind> closer = missing_closer(stuck);
  // Among the items of a `struct`, a stray token is likelier than a missing `end`.
  if (stuck.expects_item() && !is_one_of(stuck.kind(), {END_OF_FILE, RIGHT_PAREN, LET})) closer.reset();
  Diagnostic& error =
      diagnostics.error(Code::syntax, stuck.span(), headline(stuck, missing_phrase(stuck), closer));
  if (std::optional<int> opener = closer ? find_opener(stuck, *closer) : std::nullopt) {
    error.note(stuck.span(*opener),
               fmt::format("this `{}` is waiting for its {}", stuck.text(*opener), describe(*closer)));
  }
  if (std::optional<std::string> hint = guess_slip(stuck)) error.hint(std::move(*hint));
}

}  // namespace miser::syntax
