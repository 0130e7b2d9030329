// Instruction selection for one function: maximal munch, from the last use back to the first definition.
#pragma once

#include "backend/machine.h"

namespace miser::machine {

// `large_allocator` is the C function for the blocks that are too large for a magazine.
Function select_function(const Architecture& architecture, const cmm::Function& source,
                         const Provenance& provenance, ExternalId large_allocator);

}  // namespace miser::machine
