// Simplifies, replaces scalars and threads jumps until little is left to find. The passes that copy or
// inline code call this on what they have made.
#pragma once

#include "ir/mir/mir.h"
#include "passes/opt/settings.h"

namespace miser::opt {

void clean_up(mir::Function& function, mir::Program& program, const OptimiserSettings& settings);

}  // namespace miser::opt
