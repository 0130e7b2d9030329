// Finds the type variables that need a descriptor: those that reach a comparison, a hash or a `dyn`.
//
// If `f : 'a -> bool` needs one for 'a, its use at `'b list -> bool` needs one for 'b. Needs spread from each
// Descriptor along such uses, to the least fixed point, so polymorphic recursion is no special case.
#pragma once

#include "ir/core/core.h"

namespace miser::core {

void find_needs(Program& program);  // Sets Variable::described.

}  // namespace miser::core
