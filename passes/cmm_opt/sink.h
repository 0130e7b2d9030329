// Code sinking, a case of partial dead-code elimination (Knoop, Ruething and Steffen, 1994): moves a load of
// an immutable field down to the branch that uses it.
//
//     v1 = load v0+8; v2 = call f(); branch v2 -> b1, b2;  b1: return v1
//
//     =>    v2 = call f(); branch v2 -> b1, b2;  b1: v1 = load v0+8; return v1
//
// A pattern binds all its variables at once, though most paths want few. This saves the other paths the
// loads, and saves spilling them around calls.
#pragma once

#include "ir/cmm/cmm.h"
#include "ir/remarks.h"

namespace miser {

void sink_loads(cmm::Function& function, const cmm::Program& program, Remarks& remarks);

}  // namespace miser
