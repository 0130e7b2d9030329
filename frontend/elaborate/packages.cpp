#include "frontend/elaborate/packages.h"

#include <fmt/core.h>

#include "frontend/elaborate/bindings.h"
#include "frontend/elaborate/expressions.h"
#include "frontend/elaborate/witnesses.h"
#include "support/cases.h"

namespace miser::elaborate {

using namespace typing;

namespace {

// The code has the value's own type.
ExprId as_part(Context& cx, const Value& value, ExprId code) {
  return value.quantified.empty() ? code
                                  : generalised(cx, code, cx.whole.types.lower(value.quantified, cx.frame));
}

ExprId use_at_own_type(Context& cx, const Value& value) {
  return use_of(cx, cx.whole.names.resolve(&value, cx.frame), cx.lower(value.type));
}

VariableId declare_part(Context& cx, const Value& value, Storage storage) {
  VariableId variable = declare(cx, value, storage);
  cx.program[variable].is_observed = false;
  if (value.quantified.empty()) return variable;
  cx.whole.general_fields[variable] =
      cx.whole.typed.store().make(Field{.type = value.type, .quantified = value.quantified});
  cx.program[variable].type = word_type;
  return variable;
}

// Applied to witnesses, if it has parameters.
TypeId type_function(Context& cx, const TypeConstructor* type) {
  TypeStore& store = cx.whole.typed.store();
  std::vector<Type*> arguments;
  while (arguments.size() < type->parameters.size()) arguments.push_back(store.witness(arguments.size()));
  return cx.lower(store.apply(type, std::move(arguments)));
}

std::string witness_name(const TypeConstructor* type) { return fmt::format("type {}", type->name); }

ShapeId package_shape(Context& cx, size_t size) { return cx.internal_shape("a packed module", size, false); }
ShapeId cell_shape(Context& cx) { return cx.internal_shape("a value of a recursive module", 2, true); }

ExprId stub(Context& cx, const Value& value, VariableId cell) {
  TypeId type = cx.lower(value.type);
  TypeId result = cx.types()[type].arguments.back();
  auto guarded = [&](ExprId code) {
    return cx.choose(cx.field(cell_shape(cx), 1, cx.use(cell), bool_type), code,
                     raise_located(cx, "Undefined_recursive_module", cx.span, result), result);
  };
  if (cx.types()[type].kind != mir::Type::Kind::arrow) {
    prepare_for_lazy(cx);
    return suspension(cx, guarded(cx.force(use_at_own_type(cx, value), result)), type);
  }
  VariableId argument = cx.temporary(cx.types()[type].arguments.front());
  return cx.lambda({fmt::format("({} before it is defined)", value.name)}, {argument},
                   guarded(cx.apply(use_at_own_type(cx, value), {cx.use(argument)}, result)), type);
}

}  // namespace

ExprId pack(Context& cx, const expr::Pack& node, TypeId type) {
  if (node.parts.empty()) return cx.integer(0, type);
  Operands fields;
  for (const Components::Item& part : node.parts) {
    match(
        part, [&](const Value* value) { fields.push_back(as_part(cx, *value, use_at_own_type(cx, *value))); },
        [&](const Constructor* exception) { fields.push_back(exception_constructor(cx, *exception)); },
        [&](const TypeConstructor* hidden) {
          fields.push_back(witness(cx, type_function(cx, hidden), witness_name(hidden)));
        },
        [](const auto*) {});
  }
  return cx.make(package_shape(cx, node.parts.size()), std::move(fields), type);
}

core::pattern::Parts unpacking(Context& cx, const pattern::Unpack& node, Storage storage) {
  core::pattern::Parts parts{"module"};
  for (uint32_t index = 0; index < node.parts.size(); ++index) {
    VariableId variable = match(
        node.parts[index], [&](const Value* value) { return declare_part(cx, *value, storage); },
        [&](const Constructor* exception) { return declare(cx, *exception, storage); },
        [&](const TypeConstructor* hidden) {
          if (hidden->manifest) return VariableId();
          TypeId type = type_function(cx, hidden);
          return declare_witness(cx, cx.types().variables_of(type).front(), witness_name(hidden), storage);
        },
        [](const auto*) { return VariableId(); });
    if (!variable) continue;
    ShapeId shape = package_shape(cx, node.parts.size());
    parts.parts.emplace_back(core::Projection{.shape = shape, .index = index}, cx.binding_pattern(variable));
  }
  return parts;
}

void run_forward(Context& cx, Bindings& code, const item::Forward& forward, Storage storage) {
  const Value& value = *forward.value;
  if (!forward.definition) {
    VariableId cell = *cx.whole.forward_cells.insert(declare_part(cx, value, storage)).first;
    cx.program[cell].type = word_type;
    code.push_back(
        {cell, cx.make(cell_shape(cx), {cx.placeholder(word_type), cx.integer(0, bool_type)}, word_type)});
  }
  VariableId cell = cx.whole.variables.at({&value, cx.frame});
  ExprId content = forward.definition ? use_at_own_type(cx, *forward.definition) : stub(cx, value, cell);
  code.push_back({{}, cx.set_field(cell_shape(cx), 0, cx.use(cell), as_part(cx, value, content))});
  if (forward.definition)
    code.push_back({{}, cx.set_field(cell_shape(cx), 1, cx.use(cell), cx.integer(1, bool_type))});
}

ExprId forward_value(Context& cx, VariableId cell, TypeId type) {
  return cx.field(cell_shape(cx), 0, cx.use(cell), type);
}

}  // namespace miser::elaborate
