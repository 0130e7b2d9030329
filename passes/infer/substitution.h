// What is known of type variables: a method's static parameters, or those of a polymorphic function.
#pragma once

#include <map>

#include "ir/mir/mir.h"

namespace miser::infer {

using Substitution = std::map<mir::TypeId, mir::TypeId>;  // An unknown variable has no type, or no entry.

// Binds the variables of `pattern` to the parts of `type` that they stand over. The first binding stays.
void match_type(const mir::Types& types, mir::TypeId pattern, mir::TypeId type, Substitution& bound);
mir::TypeId substitute(mir::Types& types, mir::TypeId type, const Substitution& bound);

// For an operation whose operands describe its type's variables: `described` gives the type for each number.
template <class Described>
mir::TypeId instantiate(mir::Types& types, mir::TypeId type, Described described) {
  Substitution bound;
  for (mir::TypeId variable : types.variables_of(type)) bound.emplace(variable, described(bound.size()));
  return substitute(types, type, bound);
}

}  // namespace miser::infer
