#include "frontend/elaborate/packages.h"

#include <fmt/core.h>

#include "frontend/closures/recursive_data.h"
#include "frontend/elaborate/bindings.h"
#include "frontend/elaborate/expressions.h"
#include "frontend/elaborate/witnesses.h"
#include "support/cases.h"

namespace miser::elaborate {

using namespace typing;

namespace {

// The code has the value's own type.
ExprId as_part(Context& cx, const Value& value, ExprId code) {
  return value.quantified.empty() ? code : generalised(cx, code, cx.lower(value.quantified));
}

ExprId use_at_own_type(Context& cx, const Value& value) {
  return use_of(cx, cx.resolve(&value), cx.lower(value.type));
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

bool is_polymorphic(const PackagePart& part) {
  const auto* value = std::get_if<const Value*>(&part.item);
  return value && !(*value)->quantified.empty();
}

ShapeId package_shape(Context& cx, const std::vector<PackagePart>& parts) {
  return cx.internal_shape(core::package_block,
                           1 + parts.size() + std::ranges::count_if(parts, is_polymorphic), false);
}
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
  return cx.function({fmt::format("({} before it is defined)", value.name)}, type, 1,
                     [&](const Operands& given, TypeId) {
                       return guarded(cx.apply(use_at_own_type(cx, value), given, result));
                     });
}

}  // namespace

ExprId pack(Context& cx, const std::vector<PackagePart>& parts, TypeId type) {
  Operands fields(1);
  Operands general;
  Bindings code;
  TypeIds compared;
  auto add = [&](ExprId field, TypeId as) {
    fields.push_back(field);
    compared.push_back(as);
  };
  for (const PackagePart& part : parts) {
    match(
        part.item,
        [&](const Value* value) {
          TypeId own = cx.lower(value->type);
          if (!is_polymorphic(part)) return add(use_at_own_type(cx, *value), own);
          general.push_back(cx.atom(code, as_part(cx, *value, use_at_own_type(cx, *value))));
          TypeIds variables = cx.lower(value->quantified);
          own = cx.types().substitute(own, variables, TypeIds(variables.size(), unit_type));
          bool is_function = cx.types()[own].kind == mir::Type::Kind::arrow;
          add(is_function ? cx.program.exprs.add(core::Expr(cx.program[general.back()]))
                          : use_of(cx, cx.resolve(value), own),
              own);
        },
        [&](const Constructor* exception) { add(exception_constructor(cx, *exception), exception_type); },
        [&](const Module*) {
          TypeId inner = cx.types().named(cx.types()[type].declaration(), {unit_type});
          add(pack(cx, part.inner, inner), inner);
        },
        [&](const TypeConstructor* hidden) {
          fields.push_back(witness(cx, type_function(cx, hidden), witness_name(hidden)));
        },
        [](const ModuleType*) {});
  }
  fields.front() =
      witness(cx, compared.empty() ? unit_type : cx.types().tuple(compared), std::string(mir::package_name));
  fields.insert(fields.end(), general.begin(), general.end());
  return cx.let(std::move(code), cx.make(package_shape(cx, parts), std::move(fields), type));
}

core::pattern::Parts unpacking(Context& cx, const std::vector<PackagePart>& parts, Storage storage) {
  core::pattern::Parts pattern{"module"};
  ShapeId shape = package_shape(cx, parts);
  uint32_t next_general = 1 + parts.size();
  for (uint32_t index = 0; index < parts.size(); ++index) {
    core::PatternId part = match(
        parts[index].item,
        [&](const Value* value) { return cx.binding_pattern(declare_part(cx, *value, storage)); },
        [&](const Constructor* exception) { return cx.binding_pattern(declare(cx, *exception, storage)); },
        [&](const Module*) {
          return cx.program.patterns.add({unpacking(cx, parts[index].inner, storage), word_type, cx.span});
        },
        [&](const TypeConstructor* hidden) {
          if (hidden->manifest) return core::PatternId();
          TypeId variable = cx.types().variables_of(type_function(cx, hidden)).front();
          return cx.binding_pattern(declare_witness(cx, variable, witness_name(hidden), storage));
        },
        [](const ModuleType*) { return core::PatternId(); });
    if (part)
      pattern.parts.emplace_back(
          core::Projection{.shape = shape,
                           .index = is_polymorphic(parts[index]) ? next_general++ : 1 + index},
          part);
  }
  return pattern;
}

void run_forward(Context& cx, Bindings& code, const item::Forward& forward, Storage storage) {
  const Value& value = *forward.value;
  if (!forward.definition) {
    VariableId cell = *cx.whole.forward_cells.insert(declare_part(cx, value, storage)).first;
    cx.program[cell].type = word_type;
    code.push_back(
        {cell, cx.make(cell_shape(cx), {cx.placeholder(word_type), cx.integer(0, bool_type)}, word_type)});
  }
  if (forward.definition && cx.resolve(forward.definition).declaration == &value) return;
  VariableId cell = cx.variable_for(&value);
  ExprId content = forward.definition ? use_at_own_type(cx, *forward.definition) : stub(cx, value, cell);
  content = cx.atom(code, as_part(cx, value, content));
  if (forward.definition) {  // One that turns out to be its own stub stays undefined.
    ExprId is_new =
        cx.primitive(mir::Operator::ne, {content, forward_value(cx, cell, cx.type_of(content))}, bool_type);
    cx.run(code, cx.set_field(cell_shape(cx), 1, cx.use(cell), is_new));
  }
  cx.run(code, cx.set_field(cell_shape(cx), 0, cx.use(cell),
                            cx.program.exprs.add(core::Expr(cx.program[content]))));
}

ExprId forward_value(Context& cx, VariableId cell, TypeId type) {
  return cx.field(cell_shape(cx), 0, cx.use(cell), type);
}

}  // namespace miser::elaborate
