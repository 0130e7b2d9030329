// Joins the stages: lexer.re, then refine.cpp, then grammar.y with builder.h; stuck.h and skipping.h for
// errors.
#include "frontend/syntax/parse.h"

#include "frontend/syntax/skipping.h"
#include "frontend/syntax/stuck.h"
#include "support/internal_error.h"

namespace miser::syntax {

// Hands the tokens to Bison, and remembers which one it is looking at.
class TokenReader {
 public:
  TokenReader(std::span<const Token> tokens, std::string_view source, const Tree& tree, Builder& builder,
              Diagnostics& diagnostics)
      : tokens_(tokens), source_(source), tree_(tree), builder_(builder), diagnostics_(diagnostics) {
    auto is_behind = [&](const Attribute& attribute) { return attribute.span.begin < tokens.front().begin; };
    auto first = tree_.attributes.begin();
    attributes_read_ = std::partition_point(first, tree_.attributes.end(), is_behind) - first;
  }

  TokenKind next(Parser::value_type& value, Extent& extent) {
    using enum Parser::token::token_kind_type;
    extent = {{tree_.file}};
    if (builder_.has_failed()) return YYerror;  // Stops the parser without a second message.
    if (!std::exchange(has_started_, true))
      return tree_.is_interface ? START_INTERFACE : START_IMPLEMENTATION;
    const Token& token = tokens_[read_++];
    extent = {{tree_.file, token.begin, token.end}};
    // Parentheses make no node, but each open one has a place on Bison's stack.
    if (token.kind == LEFT_PAREN) builder_.limit_nesting(extent.span, ++open_parentheses_);
    if (token.kind == RIGHT_PAREN) --open_parentheses_;
    if (token.kind == ATTRIBUTE || token.kind == ITEM_ATTRIBUTE || token.kind == FLOATING_ATTRIBUTE)
      value.emplace<AttributeId>(attributes_read_++);
    return token.kind;
  }

  void report(Stuck::Expected expected) const {
    if (builder_.has_failed()) return;
    Stuck stuck(tokens_, read_ - 1, expected, source_, tree_.file);
    if (report_lexical_error(stuck, diagnostics_) || report_unsupported(stuck, diagnostics_)) return;
    report_grammar_error(stuck, diagnostics_);
  }

 private:
  std::span<const Token> tokens_;
  std::string_view source_;
  const Tree& tree_;
  Builder& builder_;
  Diagnostics& diagnostics_;
  bool has_started_ = false;
  size_t read_ = 0;
  size_t attributes_read_ = 0;
  uint32_t open_parentheses_ = 0;
};

int yylex(Parser::value_type* value, Extent* extent, TokenReader& reader) {
  return reader.next(*value, *extent);
}

void Parser::report_syntax_error(const context& where) const {
  symbol_kind_type kinds[YYNTOKENS];
  int count = where.expected_tokens(kinds, YYNTOKENS);
  Stuck::Expected expected;
  for (int i = 0; i < count; ++i) expected.set(kinds[i]);
  reader.report(expected);
}

// Bison calls this only for an exception that no action throws.
void Parser::error(const Extent&, const std::string& message) { internal_error(message); }

namespace {

// With a byte-order mark, or else with the NUL that is half of each ASCII character.
bool is_utf16(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return true;
  return text.size() >= 4 && !text[0] != !text[1] && !text[0] == !text[2] && !text[1] == !text[3];
}

std::optional<Tree> if_whole(Tree tree) {
  if (tree.has_errors) return std::nullopt;
  return tree;
}

}  // namespace

Tree parse(Sources& sources, FileId file, bool is_interface, Diagnostics& diagnostics) {
  const std::string& source = sources[file].text;
  Tree tree{.file = file, .is_interface = is_interface, .has_errors = is_utf16(source)};
  if (tree.has_errors) {
    diagnostics.error(Code::syntax, {file}, "this file is encoded as UTF-16").hint("save it as UTF-8");
    tree.top_level = {tree.items.add({item::Skipped{.has_unknown_names = true}, {file}})};
    return tree;
  }
  std::vector<LineDirective> directives;
  std::vector<Token> tokens = refine(lex(source, directives), source, tree);
  sources.set_directives(file, std::move(directives));
  read_past_errors(tokens, source, tree, diagnostics, [&](size_t from) {
    Diagnostics found;
    Builder builder(tree, source, found);
    TokenReader reader({tokens.begin() + ptrdiff_t(from), tokens.end()}, source, tree, builder, found);
    bool has_failed = Parser(reader, builder).parse() != 0 || builder.has_failed();
    return has_failed ? std::optional(found.all().at(0)) : std::nullopt;
  });
  Builder::finish(tree);
  return tree;
}

std::optional<Tree> parse_implementation(Sources& sources, FileId file, Diagnostics& diagnostics) {
  return if_whole(parse(sources, file, false, diagnostics));
}

std::optional<Tree> parse_interface(Sources& sources, FileId file, Diagnostics& diagnostics) {
  return if_whole(parse(sources, file, true, diagnostics));
}

std::set<std::string_view> likely_modules(const std::string& source) {
  using enum Parser::token::token_kind_type;
  std::vector<LineDirective> directives;
  std::vector<Token> tokens = lex(source, directives);
  std::set<std::string_view> names;
  TokenKind keyword = END_OF_FILE;  // The latest that starts a definition or a case.
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    TokenKind kind = tokens[at].kind;
    if (is_one_of(kind, {MODULE, OPEN, INCLUDE, LET, IN, TYPE, VAL, EXCEPTION, BAR})) keyword = kind;
    if (kind != UPPER_NAME || (at > 0 && tokens[at - 1].kind == DOT)) continue;
    TokenKind next = tokens[at + 1].kind;
    if (next == DOT || (is_one_of(keyword, {MODULE, OPEN, INCLUDE}) && !is_one_of(next, {EQUAL, COLON})))
      names.insert(tokens[at].text(source));
  }
  return names;
}

}  // namespace miser::syntax
