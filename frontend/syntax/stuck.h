// What is known when a token cannot continue, and the explanations that are drawn from it.
#pragma once

#include <algorithm>
#include <bitset>
#include <optional>
#include <span>
#include <string>

#include "frontend/syntax/tokens.h"
#include "support/diagnostics.h"

namespace miser::syntax {

// Tokens are named by their offset from the one that cannot continue: -1 is the token before it.
class Stuck {
  using enum Parser::token::token_kind_type;

 public:
  using Expected = std::bitset<Parser::YYNTOKENS>;

  Stuck(std::span<const Token> tokens, size_t index, Expected expected, std::string_view source, FileId file)
      : tokens_(tokens), index_(index), expected_(expected), source_(source), file_(file) {}

  // Beyond either end of the file, there is an END_OF_FILE.
  TokenKind kind(int offset = 0) const { return token(offset).kind; }
  std::string_view text(int offset = 0) const { return token(offset).text(source_); }
  Span span(int offset = 0) const {
    if (kind(offset) != END_OF_FILE) return {file_, token(offset).begin, token(offset).end};
    auto end = static_cast<uint32_t>(source_.find_last_not_of(" \t\r\n") + 1);  // Not on a blank last line.
    return {file_, end, end};
  }
  bool is_keyword(int offset = 0) const {
    auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
    return kind(offset) != LOWER_NAME && !text(offset).empty() && std::ranges::all_of(text(offset), is_small);
  }
  bool starts_line(int offset = 0) const {
    if (kind(offset - 1) == END_OF_FILE) return true;
    uint32_t gap = token(offset - 1).end;
    return source_.substr(gap, token(offset).begin - gap).find('\n') != source_.npos;
  }
  bool is_in_first_column(int offset = 0) const {
    return token(offset).begin == 0 || source_[token(offset).begin - 1] == '\n';
  }
  std::string_view rest_of_file() const { return source_.substr(token(0).begin); }

  bool expects(TokenKind kind) const { return expected_[kind]; }
  bool expects_expression() const { return expects(IF); }
  bool expects_argument() const { return expects(BEGIN) && !expects_expression(); }
  bool expects_operator() const { return expects(TEST); }
  bool expects_pattern() const { return expects(UNDERSCORE) && expects(INTEGER); }
  bool expects_type() const { return expects(REGION); }
  bool expects_item() const { return expects(EXTERNAL); }

  // 1 if the token opens a bracket, and -1 if it closes one.
  int nesting(int offset) const {
    return is_one_of(kind(offset), {LEFT_PAREN, LEFT_BRACKET, LEFT_ARRAY, LEFT_BRACE, BEGIN, STRUCT, SIG, DO,
                                    BREAK, CONTINUE, RETURN}) -
           is_one_of(kind(offset), {RIGHT_PAREN, RIGHT_BRACKET, RIGHT_ARRAY, RIGHT_BRACE, END, DONE});
  }

  // The nearest earlier token of one of these kinds, passing over what is in brackets, and over one for each
  // `closer` on the way. The search ends at a bracket that is still open.
  std::optional<int> find_before(std::initializer_list<TokenKind> kinds, TokenKind closer) const {
    int brackets = 0, closed = 0;
    for (int offset = -1; brackets >= 0 && kind(offset) != END_OF_FILE; brackets -= nesting(offset--)) {
      if (brackets == 0 && kind(offset) == closer) ++closed;
      if (brackets == 0 && is_one_of(kind(offset), kinds) && closed-- == 0) return offset;
    }
    return std::nullopt;
  }

  std::optional<int> open_bracket() const {  // The innermost.
    for (int offset = -1, brackets = 0; kind(offset) != END_OF_FILE; --offset) {
      brackets -= nesting(offset);
      if (brackets < 0) return offset;
    }
    return std::nullopt;
  }

 private:
  const Token& token(int offset) const { return tokens_[std::min(index_ + offset, tokens_.size() - 1)]; }

  std::span<const Token> tokens_;
  size_t index_;
  Expected expected_;
  std::string_view source_;
  FileId file_;
};

// Each of the first two says whether it knew the cause, and reported it.
bool report_unsupported(const Stuck& stuck, Diagnostics& diagnostics);
bool report_lexical_error(const Stuck& stuck, Diagnostics& diagnostics);
void report_grammar_error(const Stuck& stuck, Diagnostics& diagnostics);

// What to write instead, if this looks like a common slip.
std::optional<std::string> guess_slip(const Stuck& stuck);

}  // namespace miser::syntax
