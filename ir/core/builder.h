// Makes Core expressions.
#pragma once

#include <utility>

#include "ir/core/core.h"
#include "ir/core/types.h"
#include "support/mapped.h"

namespace miser::core {

// How messages name the two blocks that passes look for.
inline constexpr char ref_block[] = "a `ref`";
inline constexpr char lazy_block[] = "a lazy value";

// The `state` of a cell of runtime/stdlib/miser_lazy.ml.
inline constexpr int64_t lazy_forced = 0;
inline constexpr int64_t lazy_suspended = 1;
inline constexpr int64_t lazy_copied = 2;

// Sets a variable until the end of the C++ scope.
template <class T>
class Setting {
 public:
  Setting(T& place, T value) : place_(place), outer_(std::exchange(place, std::move(value))) {}
  Setting(const Setting&) = delete;
  ~Setting() { place_ = std::move(outer_); }

 private:
  T& place_;
  T outer_;
};

class Builder {
 public:
  explicit Builder(Program& program) : program(program) {}

  Program& program;
  Span span;  // Of the expressions that follow.
  [[nodiscard]] Setting<Span> at(Span inner) { return {span, inner}; }

  ExprId add(Expr::Node node, TypeId type) { return program.exprs.add({std::move(node), type, span}); }
  TypeId type_of(ExprId id) const { return program[id].type; }

  ExprId constant(ConstantId value, TypeId type) { return add(Constant{value}, type); }
  ExprId integer(int64_t n, TypeId type = int_type) {
    return constant(program.mir.constants.integer(n), type);
  }
  ExprId unit() { return integer(0, unit_type); }
  ExprId string(std::string text) {
    return constant(program.mir.constants.string(std::move(text)), string_type);
  }
  ExprId placeholder(TypeId type);  // For a value that nothing will read.

  VariableId temporary(TypeId type) { return program.variables.add({.type = type, .span = span}); }
  VariableId mutable_temporary(TypeId type);
  ExprId use(VariableId variable) { return add(Use{variable}, program[variable].type); }
  Exprs uses(const Variables& variables);
  ExprId assign(VariableId variable, ExprId value) { return add(Assign{variable, value}, unit_type); }
  static void run(Bindings& bindings, ExprId statement) { bindings.push_back({{}, statement}); }
  // Gives an atom for the value, which is bound in `bindings` unless it is one.
  ExprId atom(Bindings& bindings, ExprId value);
  Exprs atoms(Bindings& bindings, Exprs values);  // From right to left.
  ExprId let(Bindings&& bindings, ExprId body, Let::Scope scope = Let::Scope::none);
  PatternId binding_pattern(VariableId variable);  // `_ as variable`
  ExprId then(ExprId first, ExprId second) { return let({{{}, first}}, second); }

  ExprId lambda(Identity identity, Variables parameters, ExprId body, TypeId type);
  // `fun x y -> body [x; y]`, at a type that has that many arrows.
  ExprId function(Identity identity, TypeId type, size_t arity,
                  const std::function<ExprId(Exprs, TypeId result)>& body);
  ExprId apply(ExprId function, Exprs arguments, TypeId type);  // There may be no arguments.
  ExprId force(ExprId suspension, TypeId type) { return apply(use(program.force), {suspension}, type); }
  ExprId choose(ExprId test, ExprId yes, ExprId no, TypeId type) { return add(If{test, yes, no}, type); }
  ExprId descriptor(TypeId type) { return add(Descriptor{type, true}, descriptor_type); }
  Exprs descriptors(const TypeIds& types, bool is_inspected);

  ExprId primitive(mir::Op op, Exprs operands, TypeId type) {
    return add(Primitive{op, std::move(operands)}, type);
  }
  ExprId primitive(mir::Operator op, Exprs operands, TypeId type);
  ExprId call_runtime(std::string_view symbol, std::string_view name, Exprs arguments, TypeId type);
  ExprId coerce(ExprId value, TypeId type);  // The same word, under another type.
  ExprId make(ShapeId shape, Exprs fields, TypeId type);
  ExprId tuple(const Exprs& items, TypeId type) { return make(tuple_shape(items.size()), items, type); }
  ExprId field(ShapeId shape, uint32_t index, ExprId block, TypeId type);
  ExprId set_field(ShapeId shape, uint32_t index, ExprId block, ExprId value);
  ExprId load_through(ExprId borrow, TypeId type) { return field(target_shape(), 0, borrow, type); }

  ShapeId tuple_shape(size_t size);
  ShapeId internal_shape(std::string description, size_t size, bool is_mutable);
  // A borrow points to one word, and so is like a block with one mutable field.
  ShapeId target_shape() { return internal_shape("a borrowed variable", 1, true); }
  ShapeId made_mutable(ShapeId shape);
  bool is_unboxed(ShapeId shape) const;  // Then there is no such block: the value is its one field.
};

}  // namespace miser::core
