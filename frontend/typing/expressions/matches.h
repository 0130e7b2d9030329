// Where the coverage of a match and its types depend on each other.
#pragma once

#include "frontend/typing/context.h"

namespace miser::typing {

// Closes each polymorphic variant type for which the patterns leave no default: `function `A -> 0` takes a
// `[< `A ]`. In those that stay open, the tags that they name become present.
void close_rows(Context& cx, const std::vector<const Pattern*>& patterns);

// Sets Pattern::missed, if the types may rule out some values (Garrigue and Le Normand, "GADTs and
// exhaustiveness: looking for the impossible", 2015).
void note_missed(Context& cx, const std::vector<Case>& cases, Type* scrutinee);

// Throws a Rejection if a value could get past `earlier` and match `refuted`.
void refute(Context& cx, const std::vector<Case>& earlier, const Pattern& refuted, Type* scrutinee);

}  // namespace miser::typing
