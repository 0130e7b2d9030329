// The steps that make one function's machine code. The reader of its text takes the last two as well.
#pragma once

#include "backend/machine.h"

namespace miser::machine {

// function.cpp. `large_allocator` is the C function for the blocks that are too large for a magazine.
Function select_function(const Architecture& architecture, const cmm::Function& source,
                         const Provenance& provenance, ExternalId large_allocator);

// control.cpp: gives an edge to new blocks that do a switch. It is given values of machine code.
Edge select_switch(Function& function, ValueId operand, Switch cases, const std::vector<Edge>& edges,
                   Origin origin);

// control.cpp: leaves edge arguments and merging edges to jumps alone, as machine.h promises.
void split_critical_edges(Function& function);

// frequency.cpp: fills in the function's notes. Its blocks must be in reverse postorder.
void estimate_frequencies(Function& function);

}  // namespace miser::machine
