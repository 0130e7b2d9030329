// Replaces the call of a closure by a chain of tests, each of which leads to a call of a known closure.
#pragma once

#include <functional>

#include "ir/builder.h"
#include "ir/mir/mir.h"

namespace miser::opt {

struct CallArm {
  std::function<ValueId()> test;     // The last arm takes all that is left, and needs none.
  std::function<ValueId()> closure;  // `simplify` turns the call into a direct one, and drops this.
};

// The call belongs at the end of the builder's block, which already has the call's edges if it has any.
// Otherwise the builder is left where the code after the call goes.
void split_call(Builder<mir::Function>& code, const mir::Instr& call, const std::vector<CallArm>& arms);

}  // namespace miser::opt
