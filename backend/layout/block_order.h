// Chooses the order of a function's blocks, so that the likely path falls through.
//
// A loop's blocks stay together, and cold blocks go to the end.
#pragma once

#include <vector>

#include "backend/machine.h"

namespace miser::machine {

std::vector<BlockId> order_blocks(const Function& function);

}  // namespace miser::machine
