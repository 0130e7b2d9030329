// Guesses at the cause of a syntax error: the slips that beginners make, and habits from other languages.
// A guess is only ever a hint, so it may use layout, which means nothing to the grammar.
#include <fmt/core.h>

#include "frontend/syntax/stuck.h"

namespace miser::syntax {
namespace {

using enum Parser::token::token_kind_type;
using Hint = std::optional<std::string>;

Hint foreign_comment(const Stuck& stuck) {
  constexpr std::string_view hint = "a comment is written `(* like this *)`";
  if (stuck.kind() == RIGHT_PAREN && stuck.kind(-1) == STAR && stuck.span(-1).end == stuck.span().begin) {
    return "this `*)` ends a comment, but none is open";
  }
  for (int offset = 0; stuck.kind(offset) != END_OF_FILE; --offset) {
    std::string_view text = stuck.text(offset);
    if (text.starts_with("//") || text.starts_with("/*") || text == "#") return std::string(hint);
    if (stuck.starts_line(offset)) return text == "--" ? Hint(hint) : std::nullopt;
  }
  return std::nullopt;
}

Hint keyword_as_name(const Stuck& stuck) {
  if (!stuck.is_keyword() || !stuck.expects(LOWER_NAME)) return std::nullopt;
  bool is_defined =
      is_one_of(stuck.kind(-1), {LET, REC, AND, FUN, FOR, MUTABLE, DOT, TILDE, VAL, TYPE, AS}) ||
      is_one_of(stuck.kind(1), {EQUAL, COLON, ARROW});
  bool is_parameter =
      stuck.expects_pattern() && !stuck.starts_line() && !is_one_of(stuck.kind(), {IN, IF, MATCH});
  bool is_obscure =
      is_one_of(stuck.kind(), {NEW, CLASS, OBJECT, PRIVATE, CONSTRAINT, CLASS_KEYWORD, VIRTUAL});
  if (!is_defined && !is_parameter && !is_obscure) return std::nullopt;
  return fmt::format("`{0}` is a keyword, so it cannot be a name: try `{0}_`", stuck.text());
}

Hint wrong_case(const Stuck& stuck) {
  if (stuck.kind() == LOWER_NAME && stuck.expects(UPPER_NAME)) {
    return "the name of a constructor, an exception or a module starts with a capital letter";
  }
  if (stuck.kind() == BAR && stuck.kind(-1) == LOWER_NAME && stuck.kind(-2) == EQUAL &&
      !stuck.expects_operator()) {
    return "the name of a constructor starts with a capital letter";
  }
  // The parser takes a capitalised name for a module, and waits for its dot.
  bool wanted_dot = stuck.kind(-1) == UPPER_NAME && stuck.expects(DOT) && !stuck.expects(ATTRIBUTE) &&
                    !stuck.expects_pattern() && !stuck.expects_argument();
  bool is_function = stuck.kind(-2) == UPPER_NAME && is_one_of(stuck.kind(-3), {LET, REC});
  if (wanted_dot || is_function || (stuck.kind() == UPPER_NAME && stuck.expects(LOWER_NAME))) {
    return "the name of a value, a type or a field starts with a lowercase letter";
  }
  return std::nullopt;
}

Hint wrong_symbol(const Stuck& stuck) {
  std::string_view text = stuck.text();
  if (text.starts_with("&!") || stuck.text(-1).starts_with("&!")) {
    return "`&!` is one operator: to borrow, add a space, as in `& !r`";
  }
  if (stuck.expects(EQUAL) && !stuck.expects_operator() && (text == "==" || text == ":=" || text == "<-"))
    return "a definition uses `=`";
  if (stuck.expects(ARROW) && !stuck.expects(EQUAL) && (text == "=>" || text == "=")) {
    return "write `->` before the body of a `fun` or of a case";
  }
  if (text.starts_with("=") && text.size() > 1 && stuck.expects(EQUAL)) return "put a space after the `=`";
  switch (stuck.kind()) {
    case COMMA:
      if (stuck.expects(RIGHT_BRACE)) return "the fields of a record are separated by `;`";
      if (stuck.expects(RIGHT_PAREN))
        return "each annotation needs its own parentheses: `(x : int) (y : int)`";
      return stuck.expects_item() && stuck.expects(STAR) ? Hint("a tuple type is written `int * int`")
                                                         : Hint();
    case QUOTE:
      if (stuck.expects(BEGIN)) return "single quotes hold exactly one byte; a string has double quotes";
      return std::nullopt;
    case DOT: return stuck.kind(1) == INTEGER ? Hint("a float starts with a digit: `0.5`") : Hint();
    case INTEGER:
      if (stuck.kind(-1) != DOT) return std::nullopt;
      return "a float starts with a digit, `0.5`; an element is `a.(0)`; a range of numbers needs a guard";
    case LEFT_ARROW:
      if (stuck.kind(-1) == RIGHT_BRACKET) return "to set an element of an array, write `a.(i) <- v`";
      return "`<-` sets a field, an element or a `let mutable` variable; set a `ref` with `r := v`";
    case OF: return stuck.expects(WITH) ? Hint("write `match ... with`") : Hint();
    case AND: return stuck.expects_operator() ? Hint("to join two conditions, write `&&`") : Hint();
    case ARROW:
      if (stuck.expects_operator()) return "a case starts with `|`, and a function with `fun`";
      return stuck.expects(STAR) ? Hint("a function type after `of` needs parentheses") : Hint();
    case COLON:
      return stuck.expects_operator()
                 ? Hint("an annotation needs parentheses, `(e : t)`; a list is `x :: rest`")
                 : Hint();
    default: return std::nullopt;
  }
}

Hint foreign_definition(const Stuck& stuck) {
  int first = 0;
  while (!stuck.starts_line(first)) --first;
  for (std::string_view word : {"def", "fn", "func", "var", "const"}) {
    if (first < 0 && stuck.text(first) == word) return "a definition is written `let f x = ...`";
  }
  return std::nullopt;
}

Hint declaration_slip(const Stuck& stuck) {
  if (stuck.kind() == VAL && stuck.expects_item()) {
    return "`val` belongs in a signature or an `.mli` file; define a value with `let`";
  }
  if (stuck.kind() == LET && stuck.expects(VAL)) {
    return "a signature or an `.mli` file only declares values: `val name : type`";
  }
  if (stuck.kind(-1) == UPPER_NAME && stuck.expects(OF) && !stuck.starts_line()) {
    return "a constructor's arguments follow `of`: `Node of int * int`";
  }
  if (stuck.kind(-2) == LEFT_BRACKET && stuck.kind(-1) == LOWER_NAME && stuck.kind() == RIGHT_BRACKET)
    return "a list type is written `int list`";
  if (stuck.expects(OF) && stuck.kind() == UPPER_NAME) return "constructors are separated by `|`";
  if (stuck.expects(STAR) && !stuck.expects_operator() &&
      (stuck.text() == "<" || stuck.kind() == LEFT_BRACKET)) {
    return "a type's argument comes first: `int list`, `int array`";
  }
  return std::nullopt;
}

Hint branch_slip(const Stuck& stuck) {
  if (stuck.kind() == THEN) {
    for (int offset = -1; !is_one_of(stuck.kind(offset), {IF, THEN, END_OF_FILE}); --offset) {
      std::string_view word = stuck.text(offset);
      if (word == "elif" || word == "elsif" || word == "elseif")
        return fmt::format("for `{}`, write `else if`", word);
    }
  }
  if (stuck.kind() != ELSE || stuck.expects(THEN) || !stuck.find_before({THEN}, ELSE)) return std::nullopt;
  if (stuck.kind(-1) == SEMICOLON) return "the `;` before `else` ends the `if`: remove it";
  if (!stuck.expects_operator()) return std::nullopt;
  return "a `;` ends the `if`: put several statements between `begin` and `end`";
}

// A `let` that was meant to be at the top level and is not, or the other way round.
Hint let_slip(const Stuck& stuck) {
  if (stuck.kind(-1) == IN && stuck.expects_expression()) {
    return "`in` needs a body after it; a `let` at the top level has no `in`";
  }
  std::optional<int> let = stuck.find_before({LET}, IN);
  if (!let) return std::nullopt;
  if (stuck.kind() == IN && stuck.expects_item() && stuck.kind(-1) != IN) {
    if (stuck.is_in_first_column(*let)) {
      return "a `let` at the top level has no `in`; to use `let ... in` there, put `let () =` or `;;` before "
             "it";
    }
    return "this `let` was read as a new top-level definition: is a `;` or an `in` missing before it?";
  }
  if (!stuck.expects(IN) || stuck.expects_item()) return std::nullopt;
  if (stuck.kind(*let + 1) == MUTABLE) return "`let mutable` needs `in`; at the top level, use a `ref`";
  if (stuck.is_in_first_column(*let) && is_one_of(stuck.kind(*let - 1), {SEMICOLON, IN})) {
    return fmt::format("the `{}` before that `let` makes it part of the definition above: remove it",
                       stuck.text(*let - 1));
  }
  if (stuck.kind() == DOUBLE_SEMICOLON)
    return "`;;` ends a top-level definition; a local `let` ends with `in`";
  if (is_one_of(stuck.kind(), {LET, END_OF_FILE}))
    return "a local definition is written `let name = value in body`";
  return std::nullopt;
}

Hint missing_separator(const Stuck& stuck) {
  if (stuck.kind() == SEMICOLON && stuck.expects_item() && !stuck.expects_operator()) {
    return "a definition needs no `;` after it";
  }
  bool starts_expression =
      is_one_of(stuck.kind(), {IF, MATCH, TRY, FOR, WHILE, FUN, FUNCTION, ASSERT, LAZY, LET});
  bool starts_operand = is_one_of(stuck.kind(), {LOWER_NAME, UPPER_NAME, INTEGER, FLOAT, CHARACTER, STRING,
                                                 BANG, LEFT_PAREN, LEFT_BRACKET, BEGIN, TRUE, FALSE});
  if (!starts_expression && !starts_operand) return std::nullopt;
  bool stands_alone = stuck.is_in_first_column() || (stuck.starts_line() && !stuck.expects_operator());
  if (stands_alone && stuck.expects_item() && !stuck.expects(VAL)) {
    return "to run an expression at the top level, put `let () =` or `;;` before it";
  }
  if (!stuck.expects_operator()) return std::nullopt;
  if (stuck.starts_line()) {
    if (stuck.is_in_first_column() || stuck.expects(THEN) || stuck.expects(DO)) return std::nullopt;
    return stuck.expects(IN) ? "is an `in` or a `;` missing at the end of the line above?"
                             : "is a `;` missing at the end of the line above?";
  }
  if (starts_expression) return fmt::format("as an argument, `{} ...` needs parentheses", stuck.text());
  if (stuck.kind(-2) == ASSERT || stuck.kind(-2) == LAZY) {
    return fmt::format("`{0}` takes one value: write `{0} (f x)`", stuck.text(-2));
  }
  if (stuck.kind(-1) == DONE) return "is a `;` missing after `done`?";
  return "a constructor takes one value: write `Some (f x)` or `Pair (a, b)`";
}

}  // namespace

std::optional<std::string> guess_slip(const Stuck& stuck) {
  for (auto guess : {foreign_comment, foreign_definition, keyword_as_name, wrong_case, wrong_symbol,
                     declaration_slip, branch_slip, let_slip, missing_separator}) {
    if (Hint hint = guess(stuck)) return hint;
  }
  return std::nullopt;
}

}  // namespace miser::syntax
