// If-conversion (Allen, Kennedy, Porterfield and Warren, 1983): turns a branch between two short, pure
// computations into a `select`, which cannot be mispredicted.
//
//     branch v0 -> b1, b2(v1);  b1: v2 = add v1, 2; jump b2(v2)
//
//     =>    v2 = add v1, 2; v3 = select v0, v2, v1; jump b2(v3)
#pragma once

#include "ir/cmm/cmm.h"
#include "ir/remarks.h"

namespace miser {

void make_selects(cmm::Function& function, const cmm::Program& program, Remarks& remarks);

}  // namespace miser
