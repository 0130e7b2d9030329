// The textbook's register allocator: build the interference graph, colour it, spill, and start again.
//
// A value keeps one home for its whole life. A spilled one is not rewritten into loads and stores here: the
// next graph has a short-lived *temporary* at each of them, which keeps a register free for homes.h to find.
#pragma once

#include "backend/regalloc/homes.h"

namespace miser::machine {

Homes find_homes_by_colouring(const Program& program, const Function& function);

}  // namespace miser::machine
