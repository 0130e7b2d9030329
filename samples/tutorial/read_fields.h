// Reads an immutable field straight from the `alloc` that filled it.
//
//     p = alloc a, b; x = load p+8 [immutable]; return x    =>    p = alloc a, b; return b
//
// The load stays, unused, for the removal of dead code. docs/tutorial.md builds this pass step by step.
#pragma once

#include "ir/cmm/cmm.h"

namespace miser {

void read_fields(cmm::Function& function, const cmm::Program& program);

}  // namespace miser
