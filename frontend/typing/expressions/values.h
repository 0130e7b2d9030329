// Two questions about the right-hand side of a `let`.
#pragma once

#include "frontend/typing/typed_tree.h"

namespace miser::typing {

// Whether it counts as a value for the value restriction (Wright, 1995): its result holds no new mutable
// state.
bool is_value(const Expr& expr);

// Throws a Rejection unless each value of a recursive group can be built before the others exist.
void check_recursion(const BindingGroup& group, Budget& budget);

}  // namespace miser::typing
