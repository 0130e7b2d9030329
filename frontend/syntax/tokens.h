// Source text to the tokens that the grammar reads.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "frontend/syntax/grammar.h"

namespace miser::syntax {

using TokenKind = Parser::token::token_kind_type;

// A token has no value: the builder decodes its text.
struct Token {
  TokenKind kind;
  uint32_t begin;
  uint32_t end;
  std::string_view text(std::string_view source) const { return source.substr(begin, end - begin); }
};

// Splits the text, as OCaml does. It cannot fail: a lexical mistake is a kind of token that no rule of the
// grammar accepts, so errors of both sorts are found in source order. The last token is END_OF_FILE.
std::vector<Token> lex(const std::string& source, std::vector<LineDirective>& directives);

// Settles the tokens that depend on their neighbours, and makes each attribute one token, whose name and
// payload it adds to the tree.
std::vector<Token> refine(const std::vector<Token>& tokens, std::string_view source, Tree& tree);

bool ends_expression(TokenKind kind);

inline bool is_one_of(TokenKind kind, std::initializer_list<TokenKind> kinds) {
  return std::ranges::find(kinds, kind) != kinds.end();
}

}  // namespace miser::syntax
