// Finds, through -I, the units that the given sources name.
#pragma once

#include "driver/compilation.h"

namespace miser::units {

// Only the type checker knows whether `Bank` is a unit, a local module or a constructor. It asks the library
// for any module that it cannot find, so this listens to those questions, loads the unit, and tries again.
void discover(Compilation& compilation);

}  // namespace miser::units
