// A solution to lab 5.
#include "5-type-join/join.h"

namespace miser::lab {

TypeSet join(TypeSets& sets, TypeSet left, TypeSet right) {
  if (sets.is_subtype(left, right)) return right;
  if (sets.is_subtype(right, left)) return left;

  const TypeNode& first = sets[left];
  const TypeNode& second = sets[right];
  if (first.is_fixed_tuple() && second.is_fixed_tuple() && first.parts.size() == second.parts.size()) {
    TypeList items;
    for (size_t i = 0; i < first.parts.size(); ++i)
      items.push_back(join(sets, first.parts[i], second.parts[i]));
    return sets.tuple(items);
  }

  // Either side may be a union that the program wrote, so each candidate is tested against both.
  TypeSet member = sets.members(left).front();
  TypeList candidates = sets.ancestors(member);
  if (sets[member].kind == SetKind::named)
    candidates.insert(candidates.begin(), sets.family(sets[member].declaration));
  for (TypeSet candidate : candidates) {
    if (sets.is_subtype(left, candidate) && sets.is_subtype(right, candidate)) return candidate;
  }
  return TypeSets::any;
}

}  // namespace miser::lab
