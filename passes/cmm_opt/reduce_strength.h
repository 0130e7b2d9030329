// Strength reduction: replaces division by a constant with multiplication and shifts.
//
//     v1 = div v0, 3    =>    v2 = mul_high v0, 0x5555555555555556; v3 = sar v0, 63; v1 = sub v2, v3
//
// The method is Granlund and Montgomery's, "Division by Invariant Integers using Multiplication" (1994).
#pragma once

#include "ir/cmm/cmm.h"
#include "ir/remarks.h"

namespace miser {

void reduce_strength(cmm::Function& function, const cmm::Program& program, Remarks& remarks);

}  // namespace miser
