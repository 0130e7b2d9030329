// Loop peeling (Bacon, Graham and Sharp, 1994): copies the first iteration of a small loop to just before it.
//
//     for k ... a.(i).(k) ...    =>    a.(i).(0); for k from 1 ... a.(i).(k) ...
//
// A check or a load that is the same each time cannot simply be hoisted: it might raise or fault too early.
// Once the first iteration has made it, number_values.h and forward_loads.h remove it from the loop.
#pragma once

#include "ir/cmm/cmm.h"
#include "ir/remarks.h"

namespace miser {

void peel_loops(cmm::Function& function, const cmm::Program& program, Remarks& remarks);

}  // namespace miser
