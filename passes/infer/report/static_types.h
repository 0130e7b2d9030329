// Works out the static types that a report shows, where Mir has only a polymorphic one, or none.
#pragma once

#include <map>

#include "ir/mir/mir.h"

namespace miser::infer {

using Substitution = std::map<mir::TypeId, mir::TypeId>;  // By type variable.

// Binds the variables of `pattern` to the parts of `type` that they stand over. The first binding stays.
void match_type(const mir::Types& types, mir::TypeId pattern, mir::TypeId type, Substitution& bound);
mir::TypeId substitute(mir::Types& types, mir::TypeId type, const Substitution& bound);

}  // namespace miser::infer
