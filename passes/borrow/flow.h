// A function as the borrow checker sees it: blocks of steps, their loops, and which borrows are live.
#pragma once

#include <vector>

#include "ir/cfg.h"
#include "ir/llbc.h"
#include "ir/loops.h"

namespace miser::borrow {

struct Flow {
  explicit Flow(const mir::Function& function);

  Table<BlockId, std::vector<llbc::StepId>> steps;
  Cfg cfg;
  Loops loops;
  // For each block, in order, the variables that hold a borrow and may be used before they are assigned.
  Table<BlockId, std::vector<llbc::VariableId>> live;
};

}  // namespace miser::borrow
