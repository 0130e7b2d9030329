// Runs Mir at compile time. Activations live on an explicit stack, so deep recursion costs only statements.
#pragma once

#include "passes/infer/frames/inference.h"
#include "passes/infer/pure/heap.h"

namespace miser::infer::pure {

// Throws Stop unless the call returns. `lookups` gets each generic call's choice of method.
Value interpret(Inference& inference, Heap& heap, FunctionId function, const Row& arguments,
                std::set<const Lookup*>& lookups);

}  // namespace miser::infer::pure
