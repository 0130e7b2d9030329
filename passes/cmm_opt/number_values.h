// Global value numbering, GVN (Briggs, Cooper and Simpson, 1997): shares a computation with an equal one that
// dominates it, and decides a test that was already made.
//
//     v2 = add v0, v1; v3 = add v1, v0; return v3       =>    v2 = add v0, v1; return v2
//     v2 = lt v0, v1; branch v2 -> b1, b2
//     b1: v3 = ge v0, v1                                =>    b1: v3 = const 0
//
// It walks the dominator tree with the table of value_table.h.
// Loads of memory that can change are left to forward_loads.h.
#pragma once

#include "ir/cmm/cmm.h"
#include "ir/remarks.h"

namespace miser {

void number_values(cmm::Function& function, const cmm::Program& program, Remarks& remarks);

}  // namespace miser
