// Tail-recursion elimination (Steele, 1977): turns a function's tail calls of itself into jumps to a loop
// header, which takes over the parameters. Gives whether there were any.
#pragma once

#include "ir/mir/mir.h"
#include "ir/remarks.h"

namespace miser::opt {

bool turn_tail_recursion_into_loop(FunctionId id, mir::Program& program, Remarks& remarks);

}  // namespace miser::opt
