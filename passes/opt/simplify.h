// Constant folding and value numbering (Briggs, Cooper and Simpson, 1997), on ML values. It also calls known
// closures directly, reads fields out of the blocks that were just made, and follows only the branches that
// can be taken.
//
// One walk down the dominator tree does all of that, with rewrite_rules.h and value_table.h. Needs promoted
// slots. What it makes useless is left for dead_code.h. It never adds an allocation.
#pragma once

#include "ir/mir/mir.h"
#include "ir/remarks.h"

namespace miser::opt {

void simplify(mir::Function& function, mir::Program& program, Remarks& remarks);

}  // namespace miser::opt
