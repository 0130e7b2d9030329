// Brings unit files into a compilation. Their faults are reported as error[unit], with what to rebuild.
#pragma once

#include <string>

#include "driver/compilation.h"

namespace miser::units {

// Adds a unit that the command line names.
void load(Compilation& compilation, const std::string& path);

// Adds, through -I, the units that the others need, and puts all in the order of their initialisation: those
// found through -I first, and every unit after those that it was checked against.
void complete(Compilation& compilation);

}  // namespace miser::units
