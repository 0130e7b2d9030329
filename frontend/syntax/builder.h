// Makes tree nodes, names and constants for the grammar's actions, and bounds their nesting.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "frontend/syntax/literals.h"
#include "frontend/syntax/tree.h"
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

// A function that takes `Extent& at` makes a node there, and so deepens it. After an error, the functions
// still return real nodes, and the parser stops at its next token.
class Builder {
 public:
  Builder(Tree& tree, std::string_view source, Diagnostics& diagnostics)
      : tree_(tree), source_(source), diagnostics_(diagnostics) {}

  bool has_failed() const { return has_failed_; }
  void add_top_level(const std::vector<ItemId>& items);
  static void finish(Tree& tree);
  void limit_nesting(Span span, uint32_t depth);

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
  Name name(const Extent& token) const;
  Path path(const Extent& token) const { return {{}, name(token), token.span}; }
  Name region(const Extent& token) const;
  Name index_name(const Extent& op, std::string_view brackets, bool assigns);  // `.%()`, `.%{;..}<-`
  Name tag(const Extent& at, const Extent& word);
  void require(const Extent& token, std::string_view text);  // The grammar knows it only by its class.
  Label label(const Extent& token) const;
  Label label(const Extent& mark, const Extent& word) const;
  Path module_path(const Extent& at, std::vector<Qualifier> modules);
  std::vector<Qualifier> apply_path(Extent& at, std::vector<Qualifier> functor, Path argument);
  Constant constant(const Extent& token, Decoded (*decode)(std::string_view));
  Constant with_sign(const Extent& sign, Constant number) const;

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

  Span deepen(Extent& at, uint32_t below);
  Span deepen(Extent& at) { return deepen(at, at.depth); }
  void fail(Code code, Span span, std::string message, std::string hint = "");

 private:
  Name slice(const Extent& token, size_t skip, size_t length) const;
  Name spelled(std::string text, Span span);

  Tree& tree_;
  std::string_view source_;
  Diagnostics& diagnostics_;
  bool has_failed_ = false;
};

}  // namespace miser::syntax
