// The step between the lexer and the grammar. Looking at a token's neighbours here keeps the grammar LALR(1),
// and lets Miser's extensions reserve no word:
//
//     f (&mut x)       `&mut` is one token, but `a & mut` is still an operator and a variable
//     let exception    is not a `let` whose pattern starts with `exception`
//     [%break]         is a jump, while any other extension node is unsupported
//     [@name ...]      is one token, whatever its payload holds
#include <algorithm>
#include <cctype>

#include "frontend/syntax/tokens.h"

namespace miser::syntax {
namespace {

using enum Parser::token::token_kind_type;

class Refiner {
 public:
  Refiner(const std::vector<Token>& input, std::string_view source, Tree& tree)
      : input_(input), source_(source), tree_(tree) {}

  std::vector<Token> run() && {
    output_.reserve(input_.size());
    while (next_ < input_.size()) step();
    return std::move(output_);
  }

 private:
  const Token& peek(size_t ahead) const { return input_[std::min(next_ + ahead, input_.size() - 1)]; }
  std::string_view text(size_t ahead) const { return peek(ahead).text(source_); }
  bool touches_previous(size_t ahead) const { return peek(ahead).begin == peek(ahead - 1).end; }
  Span span(size_t first, size_t last) const { return {tree_.file, peek(first).begin, peek(last).end}; }

  // Makes one token of the next `count`.
  void emit(TokenKind kind, size_t count = 1) {
    output_.push_back({kind, peek(0).begin, peek(count - 1).end});
    next_ += count;
    if (kind != ATTRIBUTE) previous_ = kind;
  }

  // Ends the tokens with one that the grammar rejects.
  void give_up(const Token& culprit) {
    output_.push_back(culprit);
    next_ = input_.size() - 1;
  }

  void step() {
    switch (peek(0).kind) {
      case AMPERSAND: return ampersand();
      case EXCEPTION: return emit(previous_ == LET ? LOCAL_EXCEPTION : EXCEPTION);
      case EXTENSION_START: return extension();
      case ATTRIBUTE_START: return attribute();
      default: return emit(peek(0).kind);
    }
  }

  void ampersand() {
    if (ends_expression(previous_) || peek(1).kind == RIGHT_PAREN) return emit(AMPERSAND);
    if (!touches_previous(1)) return emit(BORROW);
    if (text(1) == "mut") return emit(BORROW_MUT, 2);
    if (peek(1).kind != QUOTE || !is_one_of(peek(2).kind, {LOWER_NAME, UPPER_NAME})) return emit(BORROW);
    if (text(3) == "mut") return emit(REGION_MUT, 4);
    // With no type after it, `&'v` borrows a `'v`.
    bool has_target = is_one_of(peek(3).kind, {LOWER_NAME, UPPER_NAME, QUOTE, UNDERSCORE, LEFT_PAREN,
                                               LEFT_BRACKET, AT_LEAST, AT_MOST, AMPERSAND});
    return has_target ? emit(REGION, 3) : emit(BORROW);
  }

  void extension() {
    if (text(0) == "[%" && peek(2).kind != DOT) {
      if (text(1) == "break") return emit(BREAK, 2);
      if (text(1) == "continue") return emit(CONTINUE, 2);
      if (text(1) == "return") return emit(RETURN, 2);
    }
    emit(EXTENSION_START);
  }

  bool is_word(size_t ahead) const {
    std::string_view word = text(ahead);
    return !word.empty() && (std::isalpha(static_cast<unsigned char>(word[0])) || word[0] == '_');
  }

  // How far ahead the attribute's `]` is, or else the token that shows it has none.
  size_t find_closer() const {
    for (size_t ahead = 1, depth = 1;; ++ahead) {
      TokenKind kind = peek(ahead).kind;
      depth +=
          is_one_of(kind, {LEFT_BRACKET, LEFT_ARRAY, ATTRIBUTE_START, EXTENSION_START, AT_LEAST, AT_MOST});
      depth -= is_one_of(kind, {RIGHT_BRACKET, RIGHT_ARRAY});
      if (depth == 0 || is_one_of(kind, {END_OF_FILE, BAD_CHARACTER, UNCLOSED_STRING, UNCLOSED_COMMENT,
                                         UNCLOSED_STRING_IN_COMMENT})) {
        return ahead;
      }
    }
  }

  void attribute() {
    size_t closer = find_closer();
    if (!is_word(1) || is_one_of(peek(closer).kind, {END_OF_FILE, RIGHT_ARRAY})) return give_up(peek(0));
    if (peek(closer).kind != RIGHT_BRACKET) return give_up(peek(closer));

    size_t name_end = 1;
    while (peek(name_end + 1).kind == DOT && is_word(name_end + 2)) name_end += 2;
    Span name = span(1, name_end);
    Attribute attribute{{source_.substr(name.begin, name.end - name.begin), name}, {}, span(0, closer)};
    for (size_t at = name_end + 1; at < closer; ++at) attribute.payload.push_back({text(at), span(at, at)});
    tree_.attributes.add(std::move(attribute));
    emit(text(0) == "[@" ? ATTRIBUTE : text(0) == "[@@" ? ITEM_ATTRIBUTE : FLOATING_ATTRIBUTE, closer + 1);
  }

  const std::vector<Token>& input_;
  std::string_view source_;
  Tree& tree_;
  std::vector<Token> output_;
  size_t next_ = 0;
  TokenKind previous_ = DOUBLE_SEMICOLON;  // The last one emitted, but for `[@...]`.
};

}  // namespace

bool ends_expression(TokenKind kind) {
  return is_one_of(kind, {LOWER_NAME, UPPER_NAME, INTEGER, FLOAT, CHARACTER, STRING, TRUE, FALSE, RIGHT_PAREN,
                          RIGHT_BRACKET, RIGHT_ARRAY, RIGHT_BRACE, END, DONE, ELLIPSIS});
}

std::vector<Token> refine(const std::vector<Token>& tokens, std::string_view source, Tree& tree) {
  return Refiner(tokens, source, tree).run();
}

}  // namespace miser::syntax
