// Lab 5: a type join without unions. README.md is the handout.
#include "5-type-join/join.h"

namespace miser::lab {

TypeSet join(TypeSets& sets, TypeSet left, TypeSet right) {
  if (sets.is_subtype(left, right)) return right;
  if (sets.is_subtype(right, left)) return left;
  // Your code. This answer is unsound: it leaves out the members of `right`.
  return left;
}

}  // namespace miser::lab
