// Removes the functions and data that cannot be reached from the main function, a root or exported data.
// Functions keep their ids; symbols are numbered afresh.
#pragma once

#include "ir/cmm/cmm.h"

namespace miser {

void remove_unused(cmm::Program& program);

}  // namespace miser
