// Guesses how often each block runs, which decides where values are spilled and where blocks are put.
//
// A loop goes round a few times. A path that can only end in an exception is rare, and so is a handler.
#pragma once

#include "backend/machine.h"

namespace miser::machine {

// Fills in the function's notes. Its blocks must be in reverse postorder.
void estimate_frequencies(Function& function);

}  // namespace miser::machine
