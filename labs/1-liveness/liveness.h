// Lab 1: which values may still be used, at the start of each block.
#pragma once

#include <set>

#include "ir/cmm/cmm.h"

namespace miser::lab {

using LiveSet = std::set<ValueId>;

// A block's own parameters are defined in it, so they are never in its set.
Table<BlockId, LiveSet> live_at_start(const cmm::Function& function);

}  // namespace miser::lab
