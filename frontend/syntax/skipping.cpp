#include "frontend/syntax/skipping.h"

#include <algorithm>

namespace miser::syntax {
namespace {

using enum Parser::token::token_kind_type;

bool is_item_keyword(TokenKind kind) {
  return is_one_of(
      kind, {LET, TYPE, EXCEPTION, EXTERNAL, MODULE, OPEN, INCLUDE, METHOD, VAL, CLASS, FLOATING_ATTRIBUTE});
}

class Skipper {
 public:
  Skipper(const std::vector<Token>& tokens, std::string_view source, Tree& tree)
      : tokens_(tokens), source_(source), tree_(tree) {
    std::vector<size_t> unclosed;
    for (size_t at = 0; at < tokens.size(); ++at) {
      after_.push_back(at + 1);
      if (is_item_keyword(kind(at))) margin_ = std::min(margin_, indentation(at));
      if (is_one_of(kind(at), {STRUCT, SIG, OBJECT, BEGIN})) unclosed.push_back(at);
      if (kind(at) != END || unclosed.empty()) continue;
      after_[unclosed.back()] = at + 1;
      unclosed.pop_back();
    }
  }

  // A parser started at the token `from`, added the items that it finished, and failed at the byte `failure`.
  // Gives a later token to start at. Unless `may_go_back`, that is not before the failure, so no text is read
  // more than a few times.
  size_t skip(size_t from, uint32_t failure, bool may_go_back) {
    std::vector<ItemId>& items = tree_.top_level;
    while (!items.empty() && tree_[items.back()].span.end > failure) items.pop_back();
    size_t stuck = token_at(failure);
    size_t first = items.empty() ? from : std::max(from, token_at(tree_[items.back()].span.end));
    while (first < stuck && is_one_of(kind(first), {SEMICOLON, DOUBLE_SEMICOLON})) ++first;

    size_t next = std::min(after_[first], tokens_.size() - 1);
    while (kind(next) != END_OF_FILE && !((may_go_back || next >= stuck) && can_start_at(next)))
      next = after_[next];

    // What is indented belongs to the item before it, which has ended too soon.
    while (!items.empty() && !is_at_margin(first) && kind(first - 1) != DOUBLE_SEMICOLON) {
      first = token_at(tree_[items.back()].span.begin);
      items.pop_back();
    }
    Span span{tree_.file, tokens_[first].begin, tokens_[std::max(next, first + 1) - 1].end};
    items.push_back(tree_.items.add({guess_names(first, next), span}));
    return next;
  }

 private:
  // ---- The layout ----

  TokenKind kind(size_t at) const { return at < tokens_.size() ? tokens_[at].kind : END_OF_FILE; }
  bool is_at_margin(size_t at) const { return indentation(at) <= margin_; }

  size_t token_at(uint32_t offset) const {  // The first that ends after it.
    auto is_before = [&](const Token& token) { return token.end <= offset; };
    return std::partition_point(tokens_.begin(), tokens_.end() - 1, is_before) - tokens_.begin();
  }

  size_t indentation(size_t at) const {  // SIZE_MAX unless it is the first on its line.
    std::string_view before = source_.substr(0, tokens_[at].begin);
    size_t last = before.find_last_not_of(" \t");
    return last == before.npos || before[last] == '\n' ? before.size() - (last + 1) : SIZE_MAX;
  }

  // Whether it is a `let` whose `in` comes before anything else that looks like an item.
  bool is_local_let(size_t at) const {
    if (kind(at) != LET) return false;
    for (int waiting = 1; waiting > 0; waiting += is_one_of(kind(at), {LET, LET_OP}) - (kind(at) == IN)) {
      at = after_[at];
      if (is_one_of(kind(at), {END_OF_FILE, DOUBLE_SEMICOLON})) return false;
      if (is_item_keyword(kind(at)) && is_at_margin(at)) return false;
    }
    return true;
  }

  bool can_start_at(size_t at) const {
    bool is_separated = kind(at - 1) == DOUBLE_SEMICOLON;
    if (is_separated && is_at_margin(at)) return true;
    return is_item_keyword(kind(at)) && (is_separated || is_at_margin(at)) && !is_local_let(at);
  }

  // ---- What the skipped text was meant to define ----

  // A name too many can only hide an error for now, but a name too few would make up an error at each use.
  DefinedNames guess_names(size_t first, size_t end) const {
    DefinedNames defined;
    std::vector<size_t> heads;
    for (size_t at = first; at < end; at = after_[at]) {
      bool follows_item = ends_expression(kind(at - 1)) || kind(at - 1) == DOUBLE_SEMICOLON;
      if (at == first || kind(at) == AND || is_at_margin(at) || (is_item_keyword(kind(at)) && follows_item))
        heads.push_back(at);
      // A quote that is missing turns code into a string, and what is never closed ends the tokens.
      defined.has_unknown_names |=
          (kind(at) == STRING && tokens_[at].text(source_).find('\n') != std::string_view::npos) ||
          (kind(at + 1) == END_OF_FILE &&
           is_one_of(kind(at), {UNCLOSED_STRING, UNCLOSED_COMMENT, BAD_CHARACTER, UNCLOSED_STRING_IN_COMMENT,
                                ATTRIBUTE_START}));
    }
    heads.push_back(end);
    TokenKind keyword = LET;
    for (size_t index = 0; index + 1 < heads.size(); ++index) {
      size_t at = heads[index];
      if (is_item_keyword(kind(at))) keyword = kind(at);
      if (is_one_of(keyword, {OPEN, INCLUDE})) {
        defined.has_unknown_names = true;
      } else if (keyword == MODULE) {
        using enum DefinedName::Sort;
        if (kind(at) == MODULE || kind(at) == AND) ++at;
        bool is_type = kind(at) == TYPE;
        while (is_one_of(kind(at), {TYPE, REC, ATTRIBUTE})) ++at;
        if (at < end && kind(at) == UPPER_NAME)
          add_name(is_type ? module_type_name : module_name, at, defined);
      } else if (is_one_of(keyword, {TYPE, EXCEPTION, CLASS}) ||
                 (kind(at) == LOWER_NAME && kind(at + 1) == EQUAL)) {
        guess_type(at, heads[index + 1], defined);
      }
      if (!is_one_of(kind(heads[index]), {TYPE, EXCEPTION, MODULE}))
        guess_values(at, heads[index + 1], defined);
    }
    return defined;
  }

  // `let f x` defines `f`. Anything else, such as `let a, b` or `def f x`, may define any name before its
  // `=`.
  void guess_values(size_t first, size_t end, DefinedNames& defined) const {
    size_t at = first;
    while (is_one_of(kind(at), {LET, AND, VAL, EXTERNAL, METHOD, REC, VIRTUAL, ATTRIBUTE})) ++at;
    if (at > first && kind(at) == LOWER_NAME && !is_one_of(kind(at + 1), {COMMA, CONS, AS})) end = at + 1;
    for (; at < end; ++at) {
      bool is_operator = kind(at - 1) == LEFT_PAREN && kind(at + 1) == RIGHT_PAREN;
      if (kind(at) == LOWER_NAME || is_operator) add_name(DefinedName::Sort::value_name, at, defined);
      if (kind(at) == EQUAL && !is_operator && kind(at - 2) != LEFT_BRACE && kind(at - 2) != SEMICOLON) break;
    }
  }

  void guess_type(size_t first, size_t end, DefinedNames& defined) const {
    using enum DefinedName::Sort;
    bool needs_name = is_one_of(kind(first), {TYPE, AND, CLASS, LOWER_NAME});  // `type` may be missing.
    for (size_t at = first; at < end; ++at) {
      if (kind(at) == UPPER_NAME && kind(at + 1) != DOT) add_name(constructor_name, at, defined);
      if (kind(at) != LOWER_NAME || kind(at - 1) == QUOTE) continue;
      if (std::exchange(needs_name, false)) {
        add_name(type_name, at, defined);
      } else if (kind(at + 1) == COLON || is_one_of(kind(at - 1), {LEFT_BRACE, SEMICOLON, MUTABLE})) {
        add_name(field_name, at, defined);
      }
    }
  }

  void add_name(DefinedName::Sort sort, size_t at, DefinedNames& defined) const {
    Span span{tree_.file, tokens_[at].begin, tokens_[at].end};
    defined.names.push_back({sort, {tokens_[at].text(source_), span}, span});
  }

  const std::vector<Token>& tokens_;
  std::string_view source_;
  Tree& tree_;
  size_t margin_ = SIZE_MAX - 1;  // The least indentation of an item's keyword.
  std::vector<size_t> after_;     // The token after each; but for a `struct` or its like, after its `end`.
};

}  // namespace

// The next parser may meet the same mistake again, which is reported only once.
void read_past_errors(const std::vector<Token>& tokens, std::string_view source, Tree& tree,
                      Diagnostics& diagnostics,
                      const std::function<std::optional<Diagnostic>(size_t)>& read) {
  std::optional<Diagnostic> error = read(0);
  if (!error) return;
  Skipper skipper(tokens, source, tree);
  for (size_t from = 0, last_failure = 0; error;) {
    bool is_new = !std::exchange(tree.has_errors, true) || error->span.begin > last_failure;
    if (is_new) last_failure = diagnostics.add(*error).span.begin;
    from = skipper.skip(from, error->span.begin, is_new);
    error = from + 1 < tokens.size() ? read(from) : std::nullopt;
  }
}

}  // namespace miser::syntax
