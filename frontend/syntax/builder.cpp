#include "frontend/syntax/builder.h"

#include <fmt/core.h>

#include "frontend/syntax/parse.h"

namespace miser::syntax {

void Builder::fail(Code code, Span span, std::string message, std::string hint) {
  if (std::exchange(has_failed_, true)) return;
  Diagnostic& error = diagnostics_.error(code, span, std::move(message));
  if (!hint.empty()) error.hint(std::move(hint));
}

void Builder::add_top_level(const std::vector<ItemId>& items) {
  tree_.top_level.insert(tree_.top_level.end(), items.begin(), items.end());
}

// `let` and `::` group to the right, so their chains grow at the front. They are built backwards, to stay
// linear, and turned round here.
void Builder::finish(Tree& tree) {
  auto turn = [](auto& links) { std::reverse(links.begin(), links.end()); };
  for (Expr& value : tree.exprs) {
    if (auto* chain = std::get_if<expr::Let>(&value.node)) turn(chain->groups);
    if (auto* list = std::get_if<expr::List>(&value.node); list && list->tail) turn(list->items);
  }
  for (Pattern& value : tree.patterns) {
    if (auto* list = std::get_if<pattern::List>(&value.node); list && list->tail) turn(list->items);
  }
}

// ---- Nodes ----

void Builder::limit_nesting(Span span, uint32_t depth) {
  if (depth <= max_nesting || has_failed_) return;
  fail(Code::limit, span, fmt::format("this is nested more than {} deep", max_nesting),
       "name its inner parts in definitions of their own");
}

Span Builder::deepen(Extent& at, uint32_t below) {
  at.depth = std::max(at.depth, below + 1);
  limit_nesting(at.span, at.depth);
  return at.span;
}

// ---- Names and constants ----

Name Builder::name(const Extent& token) const {
  std::string_view text = source_.substr(token.span.begin, token.span.end - token.span.begin);
  return {text.substr(text.starts_with("\\#") ? 2 : 0), token.span};
}

Name Builder::slice(const Extent& token, size_t skip, size_t length) const {
  auto begin = static_cast<uint32_t>(token.span.begin + skip);
  return name({{token.span.file, begin, static_cast<uint32_t>(begin + length)}});
}

Name Builder::spelled(std::string text, Span span) {
  return {*tree_.spellings.emplace_back(std::make_shared<std::string>(std::move(text))), span};
}

// The `r` of `&'r` or `&'r mut`.
Name Builder::region(const Extent& token) const {
  std::string_view text = name(token).text;
  size_t begin = text.find_first_not_of("&' \t\r\n");
  return slice(token, begin, std::min(text.find_first_of("( \t\r\n", begin), text.size()) - begin);
}

Name Builder::index_name(const Extent& op, std::string_view brackets, bool assigns) {
  return spelled(fmt::format("{}{}{}", name(op).text, brackets, assigns ? "<-" : ""), op.span);
}

Name Builder::tag(const Extent& at, const Extent& word) {
  return spelled(fmt::format("`{}", name(word).text), at.span);
}

void Builder::require(const Extent& token, std::string_view text) {
  if (name(token).text != text) fail(Code::syntax, token.span, fmt::format("expected `{}`", text));
}

// `~x:` or `?x:`.
Label Builder::label(const Extent& token) const {
  return label(token, {slice(token, 1, name(token).text.size() - 2).span});
}

Label Builder::label(const Extent& mark, const Extent& word) const {
  return {name(mark).text.starts_with('?') ? Label::Kind::optional : Label::Kind::labelled, name(word).text};
}

Path Builder::module_path(const Extent& at, std::vector<Qualifier> modules) {
  // A path that ends in an application, as in `F(G(X)).t`, is all qualifiers and has an empty name.
  if (!modules.back().arguments.empty()) return {std::move(modules), {"", at.span}, at.span};
  Name last = modules.back().name;
  modules.pop_back();
  return {std::move(modules), last, at.span};
}

std::vector<Qualifier> Builder::apply_path(Extent& at, std::vector<Qualifier> functor, Path argument) {
  deepen(at);
  functor.back().arguments.push_back(std::move(argument));
  return functor;
}

Constant Builder::constant(const Extent& token, Decoded (*decode)(std::string_view)) {
  std::string_view text = name(token).text;
  Decoded decoded = decode(text);
  if (auto& mistake = decoded.mistake) {
    Name culprit = slice(token, mistake->text.data() - text.data(), mistake->text.size());
    fail(mistake->code, culprit.span, std::move(mistake->message));
  }
  return std::move(decoded.value);
}

Constant Builder::with_sign(const Extent& sign, Constant number) const {
  if (name(sign).text.starts_with('-')) negate(number);
  return number;
}

}  // namespace miser::syntax
