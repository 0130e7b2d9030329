// Lays out a function's frame, and makes it only on the paths that use it (shrink-wrapping).
//
//     rsp ->  arguments of C functions | handler record | spill slots | Cmm's slots | return address
#pragma once

#include "backend/machine.h"

namespace miser::machine {

Frame measure_frame(const Function& function);
bool uses_frame(const Function& function, const Instr& instr);

// Adds `enter` and `leave` instructions.
void build_frame(Function& function);

}  // namespace miser::machine
