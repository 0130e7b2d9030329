// Specialises and inlines calls, cleaning up in between, since each step uncovers work for the others.
//
// It starts from the roots and finishes a callee before it decides about a call, so decisions rest on
// optimised sizes, and an instance is copied from optimised code. A call back into a function that is still
// open, which is to say recursion, stays a call. The policy is in inlining_policy.h.
#pragma once

#include "ir/mir/mir.h"
#include "passes/opt/settings.h"

namespace miser::opt {

void optimise_calls(mir::Program& program, const Sources& sources, const OptimiserSettings& settings);

}  // namespace miser::opt
