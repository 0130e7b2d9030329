// Folds constants, calls known closures directly, reads fields out of the blocks that were just made,
// computes each expression once, and follows only the branches that can be taken.
//
// One walk down the dominator tree does all of that, with the rules of rewrite_rules.h. Then dead code
// goes and the graph is tidied. Needs promoted slots. It may remove allocations, and never adds one.
#pragma once

#include "ir/mir/mir.h"

namespace miser::opt {

void simplify(mir::Function& function, mir::Program& program);

}  // namespace miser::opt
