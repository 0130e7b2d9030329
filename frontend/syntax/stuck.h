// What is known when a token cannot continue, and the explanations that are drawn from it.
#pragma once

#include <bitset>
#include <optional>
#include <span>
#include <string>

#include "frontend/syntax/tokens.h"
#include "support/diagnostics.h"

namespace miser::syntax {

// Tokens are named by their offset from the one that cannot continue: -1 is the token before it.
class Stuck {
 public:
  using Expected = std::bitset<Parser::YYNTOKENS>;

  Stuck(std::span<const Token> tokens, size_t index, Expected expected, std::string_view source, FileId file)
      : tokens_(tokens), index_(index), expected_(expected), source_(source), file_(file) {}

  // Beyond either end of the file, there is an END_OF_FILE.
  TokenKind kind(int offset = 0) const { return token(offset).kind; }
  std::string_view text(int offset = 0) const { return token(offset).text(source_); }
  Span span(int offset = 0) const;
  bool is_keyword(int offset = 0) const;
  bool starts_line(int offset = 0) const;
  bool is_in_first_column(int offset = 0) const;
  std::string_view rest_of_file() const { return source_.substr(token(0).begin); }

  bool expects(TokenKind kind) const { return expected_[kind]; }
  bool expects_expression() const { return expects(TokenKind::IF); }
  bool expects_argument() const { return expects(TokenKind::BEGIN) && !expects_expression(); }
  bool expects_operator() const { return expects(TokenKind::TEST); }
  bool expects_pattern() const { return expects(TokenKind::UNDERSCORE) && expects(TokenKind::INTEGER); }
  bool expects_type() const { return expects(TokenKind::REGION); }
  bool expects_item() const { return expects(TokenKind::EXTERNAL); }

  // The nearest earlier token of one of these kinds, passing over what is in brackets, and over one for each
  // `closer` on the way. The search ends at a bracket that is still open.
  std::optional<int> find_before(std::initializer_list<TokenKind> kinds,
                                 TokenKind closer = TokenKind::END_OF_FILE) const;
  std::optional<int> open_bracket() const;  // The innermost, counting `begin`, `struct`, `sig` and `do`.

 private:
  const Token& token(int offset) const;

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
