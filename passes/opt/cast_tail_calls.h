// Makes a tail call of each call whose result is only cast and returned, as in `Obj.magic (f x)`.
//
//     v1 = call @f(v0); v2 = coerce v1; v3 = opaque v2; return v3    =>    tail_call @f(v0)
//
// A cast tells the optimiser what it may not assume, so it has to stay until the optimiser is done. This runs
// then, at every level, and before `stack-blocks`, which must know all the tail calls.
#pragma once

#include "ir/mir/mir.h"

namespace miser::opt {

void make_cast_tail_calls(mir::Function& function, mir::Program& program);

}  // namespace miser::opt
