// Stack allocation, by escape analysis (Park and Goldberg, 1992): a block or an array literal that does not
// outlive its function, whatever callees do with it, goes in the frame.
//
// It is for what unboxing cannot reach: a `ref` that is lent to a recursive function, a key that is hashed, a
// short list. A tail call that takes such a block becomes an ordinary one. So the block stays in the heap if
// that call may be part of a cycle of tail calls, and also if it lives round a loop, which would use its slot
// again. The pass comes after inlining, which could move a use out of the frame.
#pragma once

#include "ir/mir/mir.h"
#include "ir/remarks.h"

namespace miser::opt {

// It also fills Provenance::escapes.
void move_blocks_to_stack(mir::Program& program, const Sources& sources, Remarks& remarks);

}  // namespace miser::opt
