// Finds how declared types depend on their parameters.
#pragma once

#include <vector>

#include "frontend/typing/types/types.h"

namespace miser::typing {

// What a `+`, a `-` or no mark allows.
Variance variance_of(syntax::TypeParameter::Variance mark);
Variance variance_of_part(const Type& type, size_t index);

// The least fixed point over a recursive group. An abstract, private or extensible type starts from
// the variances that it has.
void infer_variances(const std::vector<TypeConstructor*>& group, Budget& budget);

}  // namespace miser::typing
