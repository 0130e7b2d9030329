// Reference elimination: a `ref` that nothing else can see becomes a mutable variable.
//
//     let r = ref 0 in r := !r + 1    =>    let mutable r = 0 in r <- r + 1
//
// That is one which is only read and written, and only by the function that makes it. It runs at every
// level of optimisation, so such a `ref` never counts as an allocation.
#pragma once

#include "ir/core/core.h"

namespace miser::core {

void eliminate_local_refs(Program& program);

}  // namespace miser::core
