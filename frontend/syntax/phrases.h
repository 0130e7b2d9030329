// The grammar's actions that do more than make one node. They expand punning, fold signs into literals,
// flatten chains, and reject the few things that are simpler to parse than to rule out.
#pragma once

#include "frontend/syntax/builder.h"

namespace miser::syntax {

struct Indexing {  // What follows the `a` of `a.M.%{i; j}`.
  std::string_view brackets;
  std::vector<ExprId> indexes;
  Extent op;
  std::vector<Qualifier> modules;
};

// Expressions. With no type, annotate(Builder& b, ) returns its argument.
ExprId variable(Builder& b, Extent token);
ExprId unit(Builder& b, Extent& at);
ExprId annotate(Builder& b, Extent& at, ExprId value, TypeId type);
ExprId infix(Builder& b, Extent& at, ExprId left, const Extent& op, ExprId right);
ExprId prefix(Builder& b, Extent& at, Name op, ExprId operand);
ExprId unary(Builder& b, Extent& at, const Extent& op, ExprId operand);
ExprId cons(Builder& b, Extent& at, const Extent& head_at, ExprId head, ExprId tail);
ExprId sequence(Builder& b, Extent& at, std::vector<ExprId> statements);
ExprId coerce(Builder& b, Extent& at, ExprId value, expr::Coerce coercion);
ExprId index(Builder& b, Extent& at, ExprId container, Indexing indexing, ExprId value = {});
ExprId index_bigarray(Builder& b, Extent& at, ExprId array, ExprId key, ExprId value = {});  // `a.{i, j}`
ExprId for_loop(Builder& b, Extent& at, expr::For loop, Attributes attributes);
ExprId open_in(Builder& b, Extent& at, Path module, ExprId body);
expr::Field punned_field(Builder& b, Extent& at, Path label, TypeId type);

// Functions and bindings.
Parameter labelled(Builder& b, Extent& at, Label label, PatternId pattern, TypeId type = {},
                   ExprId default_value = {});
Parameter punned(Builder& b, Extent& at, const Extent& mark, const Extent& word, TypeId type = {},
                 ExprId default_value = {});
std::vector<Parameter> type_parameters(const Extent& at, const std::vector<Name>& names);
ExprId function(Builder& b, Extent& at, std::vector<Parameter> parameters, TypeId result, ExprId body,
                Attributes attributes = {});
Binding function_binding(Builder& b, Extent& at, Name function_name, std::vector<Parameter> parameters,
                         TypeId result, ExprId body);
BindingGroup add_binding(BindingGroup group, const Extent& at, Binding binding, Attributes attributes);
expr::LetOperator::Step step(Builder& b, const Extent& at, const Extent& op, Binding binding);
ExprId let(Builder& b, Extent& at, const Extent& group_at, BindingGroup group, ExprId body);

// Patterns.
PatternId variable_pattern(Builder& b, Extent token);
PatternId unit_pattern(Builder& b, Extent& at);
PatternId annotate(Builder& b, Extent& at, PatternId pattern, TypeId type);
PatternId cons(Builder& b, Extent& at, const Extent& head_at, PatternId head, PatternId tail);
PatternId either(Builder& b, Extent& at, PatternId left, const Extent& right_at, PatternId right);
PatternId range(Builder& b, Extent& at, const Constant& first, const Constant& last);
pattern::Field punned_field_pattern(Builder& b, Extent& at, Path label, TypeId type);

// Types and their declarations.
TypeId product(Builder& b, Extent& at, std::vector<TypeId> factors);
TypeParameter marked_parameter(Builder& b, const Extent& mark);
std::vector<FieldDeclaration> attach_to_last(std::vector<FieldDeclaration> fields, const Attributes& more);
item::Types declare(item::Types group, const Extent& at, TypeDeclaration declaration, Attributes attributes);
std::vector<ItemId> extend(Builder& b, Extent& at, const ExtendedType& type,
                           std::vector<ExceptionDeclaration> constructors);

// Modules and items.
ModuleId functor(Builder& b, Extent& at, const std::vector<FunctorParameter>& parameters, ModuleId body);
ModuleTypeId functor(Builder& b, Extent& at, const std::vector<FunctorParameter>& parameters,
                     ModuleTypeId result);
ItemId open(Builder& b, Extent& at, Path module, Attributes attributes = {});
ItemId alias_declaration(Builder& b, Extent& at, item::ModuleDeclaration alias, Path module,
                         Attributes attributes);
ItemId rebind_exception(Builder& b, Extent& at, Name alias, Path original, Attributes attributes);
ItemId method(Builder& b, Extent& at, item::Method definition, Attributes attributes);

}  // namespace miser::syntax
