// Turns folders into units, in the order of their dependencies, which search.h finds.
#pragma once

#include "driver/compilation.h"
#include "driver/project/listing.h"

namespace miser::project {

// Gives the compilation its units and its spare C files, or errors.
void load(Compilation& compilation, const Listing& listing);

}  // namespace miser::project
