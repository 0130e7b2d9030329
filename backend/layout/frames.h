// Lays out a function's frame, and makes it only on the paths that use it (shrink-wrapping).
//
// From the stack pointer up:
//
//     arguments of C functions | the target's words | handler record | spill slots | Cmm's slots | return
//     address
#pragma once

#include "backend/machine.h"

namespace miser::machine {

Frame measure_frame(const Architecture& architecture, const Function& function);
bool uses_frame(const Function& function, const Instr& instr);

// Adds `enter` and `leave` instructions.
void build_frame(const Architecture& architecture, Function& function);

}  // namespace miser::machine
