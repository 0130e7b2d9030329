// Compiles a `let rec` that builds data, so that only functions stay recursive.
//
//     let rec ones = 1 :: ones    =>    let ones = an empty cell in copy (1 :: ones) into ones
//
// The checker has made sure that nothing looks inside a name of the group while it is being defined, so an
// empty block of the right shape can stand for it until then (Hirschowitz, Leroy and Wells, 2003).
#pragma once

#include "ir/core/core.h"

namespace miser::core {

inline constexpr char package_block[] = "a packed module";  // Its Shape::description.

void compile_recursive_data(Program& program);

}  // namespace miser::core
