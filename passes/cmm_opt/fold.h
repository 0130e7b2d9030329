// Constant folding and algebraic simplification (Allen and Cocke, 1971). It removes most of the cost of
// keeping an int n as 2n.
//
//     v2 = lt v0, v1; v3 = shl v2, 1; branch v3    =>    v2 = lt v0, v1; branch v2
//     v1 = add v0, 16; v2 = load v1+8              =>    v2 = load v0+24
//
// It rebuilds each instruction through algebra.h, definitions before uses, and turns a decided branch into a
// jump. What it makes useless is left for the removal of dead code.
#pragma once

#include "ir/cmm/cmm.h"
#include "ir/remarks.h"

namespace miser {

void fold_constants(cmm::Function& function, const cmm::Program& program, Remarks& remarks);

}  // namespace miser
