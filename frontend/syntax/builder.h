// Makes tree nodes, names and constants for the grammar's actions, and bounds their nesting.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "frontend/syntax/literals.h"
#include "frontend/syntax/parse.h"
#include "support/diagnostics.h"

namespace miser::syntax {

// The location of a phrase. Bison computes it bottom-up, which is just what the nesting limit needs too.
struct Extent {
  Span span;
  uint32_t depth = 0;  // Of the deepest tree in the phrase.

  static Extent after(const Extent& previous) {
    return {{previous.span.file, previous.span.end, previous.span.end}};
  }
  void include(const Extent& next) {
    if (span.begin == span.end) span.begin = next.span.begin;
    span.end = next.span.end;
    depth = std::max(depth, next.depth);
  }
  Extent from(const Extent& part) const { return {cover(part.span, span), depth}; }
};

struct Indexing {  // What follows the `a` of `a.M.%{i; j}`.
  std::string_view brackets;
  std::vector<ExprId> indexes;
  Extent op;
  std::vector<Qualifier> modules;
};

// A function that takes `Extent& at` makes a node there, and so deepens it. After an error, the functions
// still return real nodes, and the parser stops at its next token.
class Builder {
 public:
  Builder(Tree& tree, std::string_view source, Diagnostics& diagnostics)
      : tree_(tree), source_(source), diagnostics_(diagnostics) {}

  bool has_failed() const { return has_failed_; }
  void add_top_level(const std::vector<ItemId>& items) {
    tree_.top_level.insert(tree_.top_level.end(), items.begin(), items.end());
  }
  // `let` and `::` group to the right, so their chains grow at the front. They are built backwards, to stay
  // linear, and turned round here.
  static void finish(Tree& tree) {
    auto turn = [](auto& links) { std::reverse(links.begin(), links.end()); };
    for (Expr& value : tree.exprs) {
      if (auto* chain = std::get_if<expr::Let>(&value.node)) turn(chain->groups);
      if (auto* list = std::get_if<expr::List>(&value.node); list && list->tail) turn(list->items);
    }
    for (Pattern& value : tree.patterns) {
      if (auto* list = std::get_if<pattern::List>(&value.node); list && list->tail) turn(list->items);
    }
  }
  void limit_nesting(Span span, uint32_t depth) {
    if (depth <= max_nesting || has_failed_) return;
    fail(Code::limit, span, fmt::format("this is nested more than {} deep", max_nesting),
         "name its inner parts in definitions of their own");
  }

  TypeId add_type(Extent& at, Type::Node node) { return tree_.types.add({std::move(node), deepen(at)}); }
  PatternId add_pattern(Extent& at, Pattern::Node node, Attributes attributes = {}) {
    return tree_.patterns.add({std::move(node), deepen(at), std::move(attributes)});
  }
  ExprId add_expr(Extent& at, Expr::Node node, Attributes attributes = {}) {
    return tree_.exprs.add({std::move(node), deepen(at), std::move(attributes)});
  }
  ModuleId add_module(Extent& at, Module::Node node, Attributes attributes = {}) {
    return tree_.modules.add({std::move(node), deepen(at), std::move(attributes)});
  }
  ModuleTypeId add_module_type(Extent& at, ModuleType::Node node, Attributes attributes = {}) {
    return tree_.module_types.add({std::move(node), deepen(at), std::move(attributes)});
  }
  ItemId add_item(Extent& at, Item::Node node, Attributes attributes = {}) {
    return tree_.items.add({std::move(node), at.span, std::move(attributes)});
  }

  template <class Key>
  Key attach(Key id, const Attributes& more) {
    Attributes& attributes = edit(id).attributes;
    attributes.insert(attributes.end(), more.begin(), more.end());
    return id;
  }
  template <class Key>
  Key widen(const Extent& to, Key id) {
    edit(id).span = to.span;
    return id;
  }

  // Names and constants, from their tokens.
  Name name(const Extent& token) const {
    std::string_view text = source_.substr(token.span.begin, token.span.end - token.span.begin);
    return {text.substr(text.starts_with("\\#") ? 2 : 0), token.span};
  }
  Path path(const Extent& token) const { return {{}, name(token), token.span}; }
  // The `r` of `&'r` or `&'r mut`.
  Name region(const Extent& token) const {
    std::string_view text = name(token).text;
    size_t begin = text.find_first_not_of("&' \t\r\n");
    return slice(token, begin, std::min(text.find_first_of("( \t\r\n", begin), text.size()) - begin);
  }
  Name index_name(const Extent& op, std::string_view brackets, bool assigns) {  // `.%()`, `.%{;..}<-`
    return spelled(fmt::format("{}{}{}", name(op).text, brackets, assigns ? "<-" : ""), op.span);
  }
  Name tag(const Extent& at, const Extent& word) {
    return spelled(fmt::format("`{}", name(word).text), at.span);
  }
  void require(const Extent& token, std::string_view text) {  // The grammar knows it only by its class.
    if (name(token).text != text) fail(Code::syntax, token.span, fmt::format("expected `{}`", text));
  }
  // `~x:` or `?x:`.
  Label label(const Extent& token) const {
    return label(token, {slice(token, 1, name(token).text.size() - 2).span});
  }
  Label label(const Extent& mark, const Extent& word) const {
    return {name(mark).text.starts_with('?') ? Label::Kind::optional : Label::Kind::labelled,
            name(word).text};
  }
  Path module_path(const Extent& at, std::vector<Qualifier> modules) {
    // A path that ends in an application, as in `F(G(X)).t`, is all qualifiers and has an empty name.
    if (!modules.back().arguments.empty()) return {std::move(modules), {"", at.span}, at.span};
    Name last = modules.back().name;
    modules.pop_back();
    return {std::move(modules), last, at.span};
  }
  std::vector<Qualifier> apply_path(Extent& at, std::vector<Qualifier> functor, Path argument) {
    deepen(at);
    functor.back().arguments.push_back(std::move(argument));
    return functor;
  }
  Constant constant(const Extent& token, Decoded (*decode)(std::string_view)) {
    std::string_view text = name(token).text;
    Decoded decoded = decode(text);
    if (auto& mistake = decoded.mistake) {
      Name culprit = slice(token, mistake->text.data() - text.data(), mistake->text.size());
      fail(mistake->code, culprit.span, std::move(mistake->message));
    }
    return std::move(decoded.value);
  }
  Constant with_sign(const Extent& sign, Constant number) const {
    if (name(sign).text.starts_with('-')) negate(number);
    return number;
  }

  Type& edit(TypeId id) { return tree_.types[id]; }
  Pattern& edit(PatternId id) { return tree_.patterns[id]; }
  Expr& edit(ExprId id) { return tree_.exprs[id]; }
  Module& edit(ModuleId id) { return tree_.modules[id]; }
  ModuleType& edit(ModuleTypeId id) { return tree_.module_types[id]; }

  // The node of `id`, if it is a `Chain` that can take another link.
  template <class Chain, class Key>
  Chain* extensible(Key id) {
    return edit(id).attributes.empty() ? std::get_if<Chain>(&edit(id).node) : nullptr;
  }

  Span deepen(Extent& at, uint32_t below) {
    at.depth = std::max(at.depth, below + 1);
    limit_nesting(at.span, at.depth);
    return at.span;
  }
  Span deepen(Extent& at) { return deepen(at, at.depth); }
  void fail(Code code, Span span, std::string message, std::string hint = "") {
    if (std::exchange(has_failed_, true)) return;
    Diagnostic& error = diagnostics_.error(code, span, std::move(message));
    if (!hint.empty()) error.hint(std::move(hint));
  }

 private:
  Name slice(const Extent& token, size_t skip, size_t length) const {
    auto begin = static_cast<uint32_t>(token.span.begin + skip);
    return name({{token.span.file, begin, static_cast<uint32_t>(begin + length)}});
  }
  Name spelled(std::string text, Span span) {
    return {*tree_.spellings.emplace_back(std::make_shared<std::string>(std::move(text))), span};
  }

  Tree& tree_;
  std::string_view source_;
  Diagnostics& diagnostics_;
  bool has_failed_ = false;
};

}  // namespace miser::syntax
