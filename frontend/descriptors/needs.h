// Finds the type variables that need a descriptor: those that reach a comparison, a hash or a `dyn`.
//
// If `f : 'a -> bool` needs one for 'a, its use at `'b list -> bool` needs one for 'b. Needs spread from each
// Descriptor along such uses, to the least fixed point, so polymorphic recursion is no special case.
//
// A type that a pattern has opened is described by a witness. If that is needed, or if a comparison could
// reach a value that holds it, then the need spreads to the types that such values are built at.
#pragma once

#include "ir/core/core.h"

namespace miser::core {

std::set<std::string> find_needs(Program& program);  // Sets Variable::described, and gives the witnesses.

// The types of the parts that a comparison could reach, but for those in `seen`, to which they are added.
TypeIds reachable_types(const Program& program, TypeId type, std::set<TypeId>& seen,
                        bool enters_functions = false);

}  // namespace miser::core
