// A solution to lab 5.
#include "passes/infer/type_sets.h"

namespace miser::infer {

TypeSet TypeSets::join(TypeSet left, TypeSet right) {
  if (is_subtype(left, right)) return right;
  if (is_subtype(right, left)) return left;

  const TypeNode& first = (*this)[left];
  const TypeNode& second = (*this)[right];
  if (first.is_fixed_tuple() && second.is_fixed_tuple() && first.parts.size() == second.parts.size()) {
    TypeList items;
    for (size_t i = 0; i < first.parts.size(); ++i) items.push_back(join(first.parts[i], second.parts[i]));
    return tuple(items);
  }

  // Either side may be a union that the program wrote, so each candidate is tested against both.
  TypeSet member = members(left).front();
  TypeList candidates = ancestors(member);
  if ((*this)[member].kind == SetKind::named)
    candidates.insert(candidates.begin(), family((*this)[member].declaration));
  for (TypeSet candidate : candidates) {
    if (is_subtype(left, candidate) && is_subtype(right, candidate)) return candidate;
  }
  return any;
}

}  // namespace miser::infer
