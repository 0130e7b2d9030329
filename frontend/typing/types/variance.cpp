#include "frontend/typing/types/variance.h"

#include "frontend/typing/types/unify.h"

namespace miser::typing {
namespace {

Variance compose(Variance outer, Variance inner) {
  Variance result{.positive = (outer.positive && inner.positive) || (outer.negative && inner.negative),
                  .negative = (outer.positive && inner.negative) || (outer.negative && inner.positive)};
  result.weak = (result.positive || result.negative) && (outer.weak || inner.weak);
  return result;
}

// Records where the parameters of `declared` occur. In a GADT's constructor they have other names.
struct Occurrences {
  TypeConstructor& declared;
  const std::vector<Type*>& parameters;
  Budget& budget;
  std::vector<std::pair<Type*, Variance>> seen_variants = {};

  void note(Type* type, Variance position) {
    type = resolved(type);
    if (type->level != generic_level || std::ranges::count(seen_variants, std::pair(type, position)) > 0)
      return;
    if (type->row) seen_variants.emplace_back(type, position);
    budget.spend(Budget::visit + parameters.size());
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (resolved(parameters[i]) != type) continue;
      Variance& known = declared.variances[i];
      known = {known.positive || position.positive, known.negative || position.negative,
               known.weak || position.weak};
    }
    for (size_t i = 0; i < type->parts.size(); ++i)
      note(type->parts[i], compose(position, variance_of_part(*type, i)));
  }

  void note_fields(const TypeConstructor& record) {
    for (const Field* field : record.fields) note(field->type, field->is_mutable ? invariant : covariant);
  }
};

void note_definition(TypeConstructor& type, Budget& budget) {
  budget.spend(Budget::visit);
  Occurrences whole{type, type.parameters, budget};
  if (type.manifest) whole.note(type.manifest, covariant);
  if (type.private_manifest) whole.note(type.private_manifest, covariant);
  whole.note_fields(type);
  for (const Constructor* constructor : type.constructors) {
    Occurrences own{type, constructor->result ? resolved(constructor->result)->parts : type.parameters,
                    budget};
    if (constructor->inline_record) own.note_fields(*constructor->inline_record);
    for (Type* argument : constructor->arguments) own.note(argument, covariant);
    if (!are_distinct_variables(own.parameters)) type.variances.assign(type.parameters.size(), invariant);
  }
}

}  // namespace

Variance variance_of(syntax::TypeParameter::Variance mark) {
  using Mark = syntax::TypeParameter::Variance;
  return mark == Mark::covariant ? covariant : mark == Mark::contravariant ? contravariant : invariant;
}

Variance variance_of_part(const Type& type, size_t index) {
  if (type.constructor) return type.constructor->variances[index];
  return type.kind == Type::Kind::arrow && index == 0 ? contravariant : covariant;
}

void infer_variances(const std::vector<TypeConstructor*>& group, Budget& budget) {
  for (TypeConstructor* type : group) {
    bool is_defined =
        type->kind == TypeConstructor::Kind::variant || type->kind == TypeConstructor::Kind::record;
    if (type->manifest || (is_defined && !type->is_private))
      type->variances.assign(type->parameters.size(), {});
  }
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (TypeConstructor* type : group) {
      std::vector<Variance> before = type->variances;
      note_definition(*type, budget);
      has_changed |= type->variances != before;
    }
  }
}

}  // namespace miser::typing
