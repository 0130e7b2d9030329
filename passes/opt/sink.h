// Code sinking, a case of partial dead-code elimination (Knoop, Ruething and Steffen, 1994): moves an
// instruction down to the branch that uses it.
//
//     v1 = load v0+8; v2 = call f(); branch v2 -> b1, b2;  b1: return v1
//
//     =>    v2 = call f(); branch v2 -> b1, b2;  b1: v1 = load v0+8; return v1
#pragma once

#include "ir/cmm/cmm.h"
#include "ir/mir/mir.h"
#include "ir/remarks.h"

namespace miser {

// A block is built only on the branch that lets it escape: the others have read its fields at their source.
bool sink_blocks(mir::Function& function, const mir::Program& program, Remarks& remarks);

// A pattern binds all its variables at once, though most paths want few. This saves the other paths the loads
// of immutable fields, and saves spilling them around calls.
void sink_loads(cmm::Function& function, const cmm::Program& program, Remarks& remarks);

}  // namespace miser
