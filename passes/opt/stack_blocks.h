// Stack allocation, by escape analysis (Park and Goldberg, 1992): moves a `ref` or a mutable record to the
// stack if it is only lent to calls that do not keep it.
//
// It is for what scalar replacement cannot reach: above all a captured `ref`, once the closure is passed as
// its captures to a recursive function. A tail call that takes the block becomes an ordinary one, unless
// it may be part of a cycle of tail calls. It comes after inlining, which could move a use out of the frame.
#pragma once

#include "ir/mir/mir.h"
#include "ir/remarks.h"

namespace miser::opt {

void move_blocks_to_stack(mir::Program& program, Remarks& remarks);

}  // namespace miser::opt
