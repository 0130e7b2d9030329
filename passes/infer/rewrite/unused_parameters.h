// Removes the parameters that nothing needs, across functions. An instance is handed a closure together with
// its captures; where it only calls it, this is what makes the closure itself go.
#pragma once

#include <vector>

#include "ir/mir/mir.h"

namespace miser::infer {

// `functions` are all that may call those in `changeable`, which are only ever called directly.
void remove_unused_parameters(mir::Program& program, const std::vector<FunctionId>& functions,
                              const std::vector<FunctionId>& changeable);

}  // namespace miser::infer
