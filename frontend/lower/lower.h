// Lowering: turns each closed Core function into a control-flow graph in SSA form. An immutable variable is
// an SSA value, a mutable one is a slot, and a join point is a block with parameters.
//
//     lower      expressions and control       dispatch   jumping on a value
//     emitter    blocks and instructions       steps      what the borrow checker reads
#pragma once

#include "ir/core/core.h"
#include "support/diagnostics.h"

namespace miser::lower {

// Needs closures to be converted. Reports the uses of borrows and owned values that no run could make right.
mir::Program lower_program(core::Program program, const Sources& sources, Diagnostics& diagnostics);

}  // namespace miser::lower
