// Jump threading (Mueller and Whalley, 1995): sends an edge past a test whose answer it already knows, by
// giving it its own copy of the testing block.
//
//     b0: v1 = make Some(v0); jump b2(v1)                b0: v1 = make Some(v0); jump b3
//     b2(v2): v3 = is_constant v2; branch v3 b4, b3  =>
//
// This is what removes the option that an inlined function returns, and the exception that a function
// raises and catches itself, once local_raises.h has made that a jump. Run `simplify` afterwards.
#pragma once

#include "ir/mir/mir.h"
#include "ir/remarks.h"

namespace miser::opt {

// Gives whether it changed anything.
bool thread_jumps(mir::Function& function, mir::Program& program, Remarks& remarks);

}  // namespace miser::opt
