// The half of scalar replacement that follows immutable blocks through joins and loops.
//
// If the values of a web (parameter_webs.h) are only taken apart, and some come from `make`, each parameter
// is replaced by the fields that are read. An edge that brings a block from elsewhere loads those fields.
// One that brings a number, such as the `()` of `unit or int * int`, passes that for each of them.
#pragma once

#include "ir/mir/mir.h"
#include "ir/remarks.h"

namespace miser::opt {

bool unbox_parameters(mir::Function& function, mir::Program& program, Remarks& remarks);

}  // namespace miser::opt
