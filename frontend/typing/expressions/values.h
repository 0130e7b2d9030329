// The value restriction (Wright, 1995).
#pragma once

#include "frontend/typing/typed_tree.h"

namespace miser::typing {

// Whether it counts as a value, and so may be generalised: its result holds no new mutable state.
bool is_value(const Expr& expr);

}  // namespace miser::typing
