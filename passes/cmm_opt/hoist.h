// Loop-invariant code motion, LICM (Allen and Cocke, 1971): moves what a loop does not change to just before
// the loop.
//
//     b1(v2): v3 = mul v0, v1; v4 = add v2, v3; ...    =>    v3 = mul v0, v1; b1(v2): v4 = add v2, v3; ...
//
// A hoisted value holds a register for the whole loop. So it takes only innermost loops that call nothing,
// and stops when their registers are spoken for. It never moves an allocation.
#pragma once

#include "ir/cmm/cmm.h"
#include "ir/remarks.h"

namespace miser {

void hoist_invariants(cmm::Function& function, const cmm::Program& program, Remarks& remarks);

}  // namespace miser
