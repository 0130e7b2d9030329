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

// Offers each Call and Apply, in order, to `arms_of`, and splits those for which it gives any arm.
void split_calls(mir::Function& function,
                 const std::function<std::vector<CallArm>(Builder<mir::Function>&, mir::Instr&)>& arms_of);

// A function, and how many of its arguments a closure holds.
using ClosureKind = std::pair<FunctionId, size_t>;

// Tests the closure's code, and gives its captures to `callee`, which is that function or a copy of it.
CallArm arm_for(ValueId closure, ClosureKind kind, FunctionId callee, Builder<mir::Function>& code,
                mir::Program& program);

}  // namespace miser::opt
