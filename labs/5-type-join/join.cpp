// Lab 5: a type join without unions. README.md is the handout.
//
// It is linked in place of the one in passes/infer/type_limits.cpp. The rest of the compiler is Miser's.
#include "passes/infer/type_sets.h"

namespace miser::infer {

TypeSet TypeSets::join(TypeSet left, TypeSet right) {
  if (is_subtype(left, right)) return right;
  if (is_subtype(right, left)) return left;
  // Your code. This answer is unsound: it leaves out the members of `right`.
  return left;
}

}  // namespace miser::infer
