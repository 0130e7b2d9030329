// The dynamic oracle, `--check-borrows`: turns each step into calls of runtime/stdlib/miser_shadow.ml, which
// keeps a shadow beside each real value and stops the program at the first use of a ⊥.
//
// It follows the one real path, so it has no abstractions, joins or regions, and shares no code with the
// checker's. That makes it a test of the checker: a program that the checker accepts must never trap.
#pragma once

#include "ir/mir/mir.h"
#include "support/source.h"

namespace miser::borrow {

// The frontend must have been asked for the shadow functions.
void add_oracle(mir::Program& program, const Sources& sources);

}  // namespace miser::borrow
