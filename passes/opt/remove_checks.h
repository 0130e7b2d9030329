// Drops the bounds checks and zero checks that ranges.h can prove, and divides a number that is not
// negative by a power of two with a shift or a mask.
#pragma once

#include "ir/mir/mir.h"

namespace miser::opt {

void remove_checks(mir::Function& function, mir::Program& program);

}  // namespace miser::opt
