// Loop vectorisation: makes a loop that Cmm has marked `runs_in_pairs` take two turns at once.
//
//     x = load (a, i);  x = mul x, k;  store x, (a, i);  i = add i, 1
//
//     =>    before the loop, k in both lanes;  the same three, *paired*;  i = add i, 2
//
// A float register has room for two, so this can follow register allocation, and no allocator need know of
// pairs. A paired `move` puts its one float in both lanes. A loop that spills a float stays as it is.
#pragma once

#include "backend/machine.h"

namespace miser::machine {

void pair_loops(const Program& program, Function& function);

}  // namespace miser::machine
