// Immutable data whose parts are all constant is a constant, so it is never allocated at any level of
// optimisation. So is a closure that holds only constants.
#pragma once

#include "ir/core/builder.h"

namespace miser::core {

// Gives the Constant that a Primitive comes to, after any effects of its operands, or else the same
// expression.
ExprId fold_static_data(Builder& build, ExprId id);

}  // namespace miser::core
