// Recursion unrolling (Rugina and Rinard, 2000): inlines a small recursive function into itself, once or
// twice. Most calls of such a function are leaves, and those then cost a test in place of a call.
#pragma once

#include "ir/mir/mir.h"
#include "passes/opt/settings.h"

namespace miser::opt {

void unroll_recursion(mir::Program& program, const OptimiserSettings& settings, Remarks& remarks,
                      const FollowUp& clean_up);

}  // namespace miser::opt
