// Closure conversion, by lambda lifting (Johnsson, 1985): a local function takes the values that it mentions
// as extra parameters, and moves to the top level.
//
//     let f x = let g y = x + y in h (g 1) g    =>    g(x, y) = x + y
//                                                     f(x) = let g = closure g(x) in h (call g(x, 1)) g
//
// So calling a known function allocates nothing, and whoever calls it captures what it captures. A closure is
// a function with its first arguments, and is made only if the function is used as a value. No function
// captures a constant, so this also finds those: see static_data.h.
//
// Needs only functions to be recursive. Leaves no Lambda, and an Apply only where the function is unknown.
#pragma once

#include "frontend/budget.h"
#include "ir/core/core.h"

namespace miser::core {

void convert_closures(Program& program, Budget& budget);  // Throws TooLarge.

}  // namespace miser::core
