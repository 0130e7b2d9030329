// Exactly which values are live at the ends of each block. liveness.h is the faster and rougher one.
//
// Each value is traced up from its uses to its definition (Appel, "Modern Compiler Implementation", 19.6).
#pragma once

#include "backend/machine.h"

namespace miser::machine {

// For each block, the values that are live as it ends, its edges' arguments included. None is a constant.
Table<BlockId, std::vector<ValueId>> values_live_at_ends(const Function& function);

}  // namespace miser::machine
