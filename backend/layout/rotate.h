// Puts a loop's test at its bottom, so that an iteration takes one branch and no jump.
#pragma once

#include <vector>

#include "backend/machine.h"

namespace miser::machine {

// Gives the way into a loop its own copy of a short header that tests for the exit:
//
//     top: if done goto exit; body; goto top    =>    if done goto exit; top: body; if not done goto top
//
// It comes before frames are built, so that a recursive function's base case can do without one.
void copy_entry_tests(Function& function);

// For blocks that are numbered in order: a new order in which what follows a loop's last exit comes first.
//
//     top: body; if done goto exit; step; goto top
//
//     =>    goto top; next: step; top: body; if not done goto next
std::vector<BlockId> order_with_exits_last(const Function& function);

// Whether a copy of the block is no worse than a jump to it.
bool is_short(const Block& block);

}  // namespace miser::machine
