// Jumps to the target whose key a value equals: by a table where the keys are dense, else by binary search.
#pragma once

#include "frontend/lower/emitter.h"

namespace miser::lower {

struct Target {
  core::Key key;
  BlockId block;
};

// Ends the current block. `otherwise` may be none, if the targets cover every value.
void dispatch(Emitter& emit, ValueId value, core::Test test, std::vector<Target> targets, BlockId otherwise);

}  // namespace miser::lower
