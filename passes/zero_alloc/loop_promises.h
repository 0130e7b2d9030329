// A promise on a loop covers it "as if it were a function that is called once". So that is how it is checked:
// each function that holds code of the loop is copied, and all its other code is cut out of the copy.
#pragma once

#include "ir/cmm/cmm.h"

namespace miser::zero_alloc {

// The new functions are for the analysis only, and are not valid Cmm. Each has its loop's definition.
cmm::Program with_loops_as_functions(cmm::Program program);

}  // namespace miser::zero_alloc
