// The warnings `non-exhaustive` and `unused-case`.
#pragma once

#include "frontend/typing/typed_tree.h"
#include "support/diagnostics.h"

namespace miser {

// Checks every `match`, `function`, `try`, `let` and parameter of the unit, and warns in source order.
void check_matches(const typing::Unit& unit, Diagnostics& diagnostics);

// Whether every value matches. False too if the pattern is too intricate to decide.
bool is_irrefutable(const typing::Pattern& pattern);

}  // namespace miser
