#include "frontend/typing/types/variance.h"

namespace miser::typing {
namespace {

Variance compose(Variance outer, Variance inner) {
  Variance result{.positive = (outer.positive && inner.positive) || (outer.negative && inner.negative),
                  .negative = (outer.positive && inner.negative) || (outer.negative && inner.positive)};
  result.weak = (result.positive || result.negative) && (outer.weak || inner.weak);
  return result;
}

// Records in `declared` that `type` occurs at `position`.
void note_occurrence(Type* type, Variance position, TypeConstructor& declared, Budget& budget) {
  type = resolved(type);
  if (type->level != generic_level) return;
  budget.spend(Budget::visit + declared.parameters.size());
  for (size_t i = 0; i < declared.parameters.size(); ++i) {
    if (resolved(declared.parameters[i]) != type) continue;
    Variance& known = declared.variances[i];
    known = {known.positive || position.positive, known.negative || position.negative,
             known.weak || position.weak};
  }
  for (size_t i = 0; i < type->parts.size(); ++i) {
    note_occurrence(type->parts[i], compose(position, variance_of_part(*type, i)), declared, budget);
  }
}

void note_fields(const TypeConstructor& record, TypeConstructor& declared, Budget& budget) {
  for (const Field* field : record.fields) {
    note_occurrence(field->type, field->is_mutable ? invariant : covariant, declared, budget);
  }
}

void note_definition(TypeConstructor& type, Budget& budget) {
  budget.spend(Budget::visit);
  if (type.manifest) note_occurrence(type.manifest, covariant, type, budget);
  if (type.private_manifest) note_occurrence(type.private_manifest, covariant, type, budget);
  note_fields(type, type, budget);
  for (const Constructor* constructor : type.constructors) {
    if (constructor->inline_record) note_fields(*constructor->inline_record, type, budget);
    for (Type* argument : constructor->arguments) note_occurrence(argument, covariant, type, budget);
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
