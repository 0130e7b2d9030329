// Recovery from a syntax error: which text to leave out, and where the parser starts again.
//
// The grammar cannot say where a broken item ends, but the layout nearly always does: the next item starts
// with its keyword at the file's left margin. That may be before the token that could not continue:
//
//     let area r =        <- half written, and skipped
//     let pi = 3.14       <- was taken for its body, and is read again
//     let e = 2.72        <- "expected `in`"
#pragma once

#include <vector>

#include "frontend/syntax/tokens.h"

namespace miser::syntax {

class Skipper {
 public:
  Skipper(const std::vector<Token>& tokens, std::string_view source, Tree& tree);

  // A parser started at the token `from`, added the items that it finished, and failed at the byte `failure`.
  // Adds an item::Skipped, and gives a later token to start at. Unless `may_go_back`, that is not before the
  // failure, so no text is read more than a few times.
  size_t skip(size_t from, uint32_t failure, bool may_go_back);

 private:
  TokenKind kind(size_t at) const { return at < tokens_.size() ? tokens_[at].kind : TokenKind::END_OF_FILE; }
  size_t token_at(uint32_t offset) const;  // The first that ends after it.
  size_t indentation(size_t at) const;     // SIZE_MAX unless it is the first on its line.
  bool is_at_margin(size_t at) const { return indentation(at) <= margin_; }
  bool is_local_let(size_t at) const;
  bool can_start_at(size_t at) const;

  DefinedNames guess_names(size_t first, size_t end) const;
  void guess_values(size_t first, size_t end, DefinedNames& defined) const;
  void guess_type(size_t first, size_t end, DefinedNames& defined) const;
  void add_name(DefinedName::Sort sort, size_t at, DefinedNames& defined) const;

  const std::vector<Token>& tokens_;
  std::string_view source_;
  Tree& tree_;
  size_t margin_ = SIZE_MAX - 1;  // The least indentation of an item's keyword.
  std::vector<size_t> after_;     // The token after each; but for a `struct` or its like, after its `end`.
};

}  // namespace miser::syntax
