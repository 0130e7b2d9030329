#include "frontend/syntax/stuck.h"

#include <algorithm>

namespace miser::syntax {
namespace {

using enum Parser::token::token_kind_type;

bool opens(TokenKind kind) {
  return is_one_of(kind, {LEFT_PAREN, LEFT_BRACKET, LEFT_ARRAY, LEFT_BRACE, BEGIN, STRUCT, SIG, DO, BREAK,
                          CONTINUE, RETURN});
}

bool closes(TokenKind kind) {
  return is_one_of(kind, {RIGHT_PAREN, RIGHT_BRACKET, RIGHT_ARRAY, RIGHT_BRACE, END, DONE});
}

}  // namespace

const Token& Stuck::token(int offset) const {
  size_t at = index_ + offset;
  return at < tokens_.size() ? tokens_[at] : tokens_.back();
}

Span Stuck::span(int offset) const {
  if (kind(offset) != END_OF_FILE) return {file_, token(offset).begin, token(offset).end};
  auto end = static_cast<uint32_t>(source_.find_last_not_of(" \t\r\n") + 1);  // Not on a blank last line.
  return {file_, end, end};
}

bool Stuck::is_keyword(int offset) const {
  std::string_view word = text(offset);
  return kind(offset) != LOWER_NAME && !word.empty() &&
         std::all_of(word.begin(), word.end(), [](char c) { return c >= 'a' && c <= 'z'; });
}

bool Stuck::starts_line(int offset) const {
  if (kind(offset - 1) == END_OF_FILE) return true;
  uint32_t gap = token(offset - 1).end;
  return source_.substr(gap, token(offset).begin - gap).find('\n') != source_.npos;
}

bool Stuck::is_in_first_column(int offset) const {
  uint32_t begin = token(offset).begin;
  return begin == 0 || source_[begin - 1] == '\n';
}

std::optional<int> Stuck::find_before(std::initializer_list<TokenKind> kinds, TokenKind closer) const {
  int brackets = 0;
  int closed = 0;
  for (int offset = -1; kind(offset) != END_OF_FILE; --offset) {
    if (brackets == 0 && kind(offset) == closer) ++closed;
    if (brackets == 0 && is_one_of(kind(offset), kinds) && closed-- == 0) return offset;
    brackets += closes(kind(offset)) - opens(kind(offset));
    if (brackets < 0) break;
  }
  return std::nullopt;
}

std::optional<int> Stuck::open_bracket() const {
  int brackets = 0;
  for (int offset = -1; kind(offset) != END_OF_FILE; --offset) {
    brackets += closes(kind(offset)) - opens(kind(offset));
    if (brackets < 0) return offset;
  }
  return std::nullopt;
}

}  // namespace miser::syntax
