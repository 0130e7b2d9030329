// Makes tree nodes for the grammar's actions. It expands punning, folds signs into literals, flattens
// chains, and rejects the few things that are simpler to parse than to rule out.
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
  void finish(std::vector<ItemId> top_level);
  void limit_nesting(Span span, uint32_t depth);

  TypeId add_type(Extent& at, Type::Node node);
  PatternId add_pattern(Extent& at, Pattern::Node node, Attributes attributes = {});
  ExprId add_expr(Extent& at, Expr::Node node, Attributes attributes = {});
  ModuleId add_module(Extent& at, Module::Node node, Attributes attributes = {});
  ModuleTypeId add_module_type(Extent& at, ModuleType::Node node, Attributes attributes = {});
  ItemId add_item(Extent& at, Item::Node node, Attributes attributes = {});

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
  Label label(const Extent& token) const;
  Label label(const Extent& mark, const Extent& word) const;
  Path module_path(const Extent& at, std::vector<Qualifier> modules);
  std::vector<Qualifier> apply_path(Extent& at, std::vector<Qualifier> functor, Path argument);
  Constant constant(const Extent& token, Decoded (*decode)(std::string_view));
  Constant with_sign(const Extent& sign, Constant number) const;

  // Expressions. With no type, annotate() returns its argument.
  ExprId variable(Extent token);
  ExprId unit(Extent& at);
  ExprId annotate(Extent& at, ExprId value, TypeId type);
  ExprId infix(Extent& at, ExprId left, const Extent& op, ExprId right);
  ExprId prefix(Extent& at, Name op, ExprId operand);
  ExprId unary(Extent& at, const Extent& op, ExprId operand);
  ExprId cons(Extent& at, const Extent& head_at, ExprId head, ExprId tail);
  ExprId sequence(Extent& at, std::vector<ExprId> statements);
  ExprId index_array(Extent& at, ExprId array, ExprId index, ExprId value = {});
  ExprId index_string(Extent& at, ExprId string, ExprId index, ExprId value = {});
  ExprId for_loop(Extent& at, expr::For loop, Attributes attributes);
  ExprId open_in(Extent& at, Path module, ExprId body);
  expr::Field punned_field(Extent& at, Path label, TypeId type);

  // Functions and bindings.
  Parameter labelled(Extent& at, Label label, PatternId pattern, TypeId type = {}, ExprId default_value = {});
  Parameter punned(Extent& at, const Extent& mark, const Extent& word, TypeId type = {},
                   ExprId default_value = {});
  std::vector<Parameter> type_parameters(const Extent& at, const std::vector<Name>& names) const;
  ExprId function(Extent& at, std::vector<Parameter> parameters, TypeId result, ExprId body,
                  Attributes attributes = {});
  Binding function_binding(Extent& at, Name function_name, std::vector<Parameter> parameters, TypeId result,
                           ExprId body);
  BindingGroup bind(BindingGroup group, const Extent& at, Binding binding, Attributes attributes) const;
  expr::LetOperator::Step step(const Extent& at, const Extent& op, Binding binding) const;
  ExprId let(Extent& at, const Extent& group_at, BindingGroup group, ExprId body);

  // Patterns.
  PatternId variable_pattern(Extent token);
  PatternId unit_pattern(Extent& at);
  PatternId annotate(Extent& at, PatternId pattern, TypeId type);
  PatternId cons(Extent& at, const Extent& head_at, PatternId head, PatternId tail);
  PatternId either(Extent& at, PatternId left, const Extent& right_at, PatternId right);
  PatternId range(Extent& at, const Constant& first, const Constant& last);
  PatternId open_in(Extent& at, Path module, PatternId pattern);
  pattern::Field punned_field_pattern(Extent& at, Path label, TypeId type);

  // Types and their declarations.
  TypeId product(Extent& at, std::vector<TypeId> factors);
  TypeParameter::Variance variance(const Extent& mark);
  std::vector<FieldDeclaration> attach_to_last(std::vector<FieldDeclaration> fields, const Attributes& more);
  item::Types declare(item::Types group, const Extent& at, TypeDeclaration declaration,
                      Attributes attributes) const;
  void require_exn(const Extent& at, const Path& extended);
  std::vector<ItemId> exceptions(Extent& at, std::vector<ConstructorDeclaration> constructors);

  // Modules and items.
  ModuleId functor(Extent& at, const std::vector<FunctorParameter>& parameters, ModuleId body);
  ModuleTypeId functor(Extent& at, const std::vector<FunctorParameter>& parameters, ModuleTypeId result);
  ItemId open(Extent& at, Path module, Attributes attributes = {});
  ItemId alias_declaration(Extent& at, Name alias, Path module, Attributes attributes);
  ItemId rebind_exception(Extent& at, Name alias, Path original, Attributes attributes);
  ItemId method(Extent& at, item::Method definition, Attributes attributes);

 private:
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
  Name slice(const Extent& token, size_t skip, size_t length) const;
  void fail(Code code, Span span, std::string message, std::string hint = "");

  Tree& tree_;
  std::string_view source_;
  Diagnostics& diagnostics_;
  bool has_failed_ = false;
};

}  // namespace miser::syntax
