// Bounds-check elimination (Bodik, Gupta and Sarkar, 2000): drops the bounds checks and zero checks that
// ranges.h can prove, and divides a number that is not negative by a power of two with a shift or a mask.
#pragma once

#include "ir/mir/mir.h"
#include "ir/remarks.h"

namespace miser::opt {

// Gives whether it proved anything. Run `simplify` afterwards.
bool remove_checks(mir::Function& function, mir::Program& program, Remarks& remarks);

}  // namespace miser::opt
