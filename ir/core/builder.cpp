#include "ir/core/builder.h"

namespace miser::core {

ExprId Builder::placeholder(TypeId type) {
  return type == float_type ? constant(program.mir.constants.floating(0), type) : integer(0, type);
}

VariableId Builder::mutable_temporary(TypeId type) {
  return program.variables.add({.type = type, .span = span, .is_mutable = true});
}

Exprs Builder::uses(const Variables& variables) {
  return mapped(variables, [&](VariableId variable) { return use(variable); });
}

// A borrow is always bound: each evaluation of one, even of `None`, is another to the checker.
ExprId Builder::atom(Bindings& bindings, ExprId value) {
  if (program.is_atom(value) && !program.is_restricted(type_of(value))) return value;
  auto here = at(program[value].span);
  bindings.push_back({temporary(type_of(value)), value});
  return use(bindings.back().variable);
}

Exprs Builder::atoms(Bindings& bindings, Exprs values) {
  for (auto value = values.rbegin(); value != values.rend(); ++value) *value = atom(bindings, *value);
  return values;
}

ExprId Builder::let(Bindings&& bindings, ExprId body, Let::Scope scope) {
  if (!program.has_borrows) scope = Let::Scope::none;
  if (bindings.empty() && scope == Let::Scope::none) return body;
  return add(Let{std::move(bindings), body, scope}, type_of(body));
}

ExprId Builder::lambda(Identity identity, Variables parameters, ExprId body, TypeId type) {
  Function function{span, std::move(parameters), type_of(body), body};
  return add(Lambda{program.add_function(std::move(identity), std::move(function))}, type);
}

ExprId Builder::function(Identity identity, TypeId type, size_t arity,
                         const std::function<ExprId(Exprs, TypeId result)>& body) {
  Variables parameters =
      mapped(parameters_of(program.mir.types, type, arity), [&](TypeId each) { return temporary(each); });
  return lambda(std::move(identity), parameters,
                body(uses(parameters), result_of(program.mir.types, type, arity)), type);
}

ExprId Builder::apply(ExprId function, Exprs arguments, TypeId type) {
  return arguments.empty() ? function : add(Apply{function, std::move(arguments)}, type);
}

Exprs Builder::descriptors(const TypeIds& types, bool is_inspected) {
  return mapped(types, [&](TypeId type) { return add(Descriptor{type, is_inspected}, descriptor_type); });
}

ExprId Builder::primitive(mir::Operator op, Exprs operands, TypeId type) {
  return primitive(mir::Primitive{op}, std::move(operands), type);
}

ExprId Builder::call_runtime(std::string_view symbol, std::string_view name, Exprs arguments, TypeId type) {
  return primitive(CallExternal{program.routine(symbol, name)}, std::move(arguments), type);
}

PatternId Builder::binding_pattern(VariableId variable) {
  TypeId type = program[variable].type;
  return program.patterns.add(
      {pattern::Bind{variable, program.patterns.add({pattern::Any{}, type, span})}, type, span});
}

ExprId Builder::coerce(ExprId value, TypeId type) {
  return type_of(value) == type ? value : primitive(mir::Coerce{}, {value}, type);
}

// Any part of an owned block can be written through a borrow, so all its fields count as mutable.
ExprId Builder::make(ShapeId shape, Exprs fields, TypeId type) {
  if (is_unboxed(shape)) return coerce(fields.front(), type);
  return primitive(mir::Make{program.is_restricted(type) ? made_mutable(shape) : shape}, std::move(fields),
                   type);
}

ExprId Builder::field(ShapeId shape, uint32_t index, ExprId block, TypeId type) {
  if (is_unboxed(shape)) return coerce(block, type);
  if (program.is_restricted(type_of(block))) shape = made_mutable(shape);
  return primitive(mir::Field{shape, index}, {block}, type);
}

ExprId Builder::set_field(ShapeId shape, uint32_t index, ExprId block, ExprId value) {
  return primitive(mir::SetField{shape, index}, {block, value}, unit_type);
}

ShapeId Builder::tuple_shape(size_t size) {
  return program.mir.shapes.intern({mir::Shape::Kind::tuple, "a tuple", std::vector<bool>(size, false)});
}

ShapeId Builder::internal_shape(std::string description, size_t size, bool is_mutable) {
  return program.mir.shapes.intern(
      {mir::Shape::Kind::other, std::move(description), std::vector<bool>(size, is_mutable)});
}

ShapeId Builder::made_mutable(ShapeId id) {
  mir::Shape shape = program.mir.shapes[id];
  shape.is_mutable.assign(shape.size(), true);
  return program.mir.shapes.intern(shape);
}

bool Builder::is_unboxed(ShapeId shape) const {
  mir::DeclarationId declaration = program.mir.shapes[shape].declaration;
  return declaration && program.mir.types.declarations[declaration].is_unboxed;
}

}  // namespace miser::core
