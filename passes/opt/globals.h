// Makes top-level values cheap to reach.
//
// A global that holds a constant is replaced by it. One that only the top-level code reads is dropped, as
// that code has the value at hand. A `ref` or a mutable record that a global holds is made just once, so it
// becomes static data, and so may the closure around it.
#pragma once

#include "ir/mir/mir.h"

namespace miser::opt {

void optimise_globals(mir::Program& program);

// Whether it is top-level code.
bool runs_once(FunctionId function, const mir::Program& program);

}  // namespace miser::opt
