// Scalar replacement of aggregates (Muchnick, 1997): a block that never escapes becomes one value for each
// field.
//
// `simplify` already reads an immutable field straight from the instruction that made its block. This pass
// does the two cases that cross joins:
//
//     r = make (0); ... set_field r, v; ... field r     a slot for each field, which is then promoted
//     jump b1(make (a, b));  b1(p): field 0 p           a parameter for each field that is read
//
// A block that is compared, stored, passed or returned stays as it is, so `==` cannot tell the difference.
// Gives whether it changed anything. Run `simplify` afterwards, to drop the blocks.
#pragma once

#include "ir/mir/mir.h"
#include "ir/remarks.h"

namespace miser::opt {

bool replace_scalars(mir::Function& function, mir::Program& program, Remarks& remarks);

}  // namespace miser::opt
