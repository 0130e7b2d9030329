// Reports each `zero_alloc` attribute that would mean nothing: malformed, repeated or misplaced.
// Warns of any attribute that is nearly a known one.
//
// One such error needs more than syntax, and is left to signature matching: an arity that is not the
// definition's.
#pragma once

#include "frontend/syntax/tree.h"
#include "support/diagnostics.h"

namespace miser {

void check_attributes(const syntax::Tree& tree, Diagnostics& diagnostics);

}  // namespace miser
