// Turns folders into units, in the order of their dependencies.
//
// Only the type checker knows whether `Ast` is a unit, or a module that an `open` has brought in. So each
// root is checked until it names a unit that has not been; that unit is checked likewise, and the first
// starts again. A module that nothing reaches is neither generated nor read.
#pragma once

#include "driver/compilation.h"

namespace miser::project {

// Gives the compilation its units and its spare C files, or an error.
void load(Compilation& compilation);

}  // namespace miser::project
