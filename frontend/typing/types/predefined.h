// The types and exceptions that exist before any source is read.
#pragma once

#include "frontend/typing/types/types.h"

namespace miser::typing {

Predefined declare_predefined(TypeStore& store);

// Gives a variant its next constructor, and numbers it.
void add_constructor(TypeConstructor& variant, Constructor& constructor);

}  // namespace miser::typing
