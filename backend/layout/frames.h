// Lays out a function's frame, and makes it only on the paths that use it (shrink-wrapping).
//
//     rsp ->  arguments of C functions | handler record | spill slots | Cmm's slots | return address
#pragma once

#include "backend/machine.h"

namespace miser::machine {

// Adds `enter` and `leave` instructions.
void build_frame(Function& function);

}  // namespace miser::machine
