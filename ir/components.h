// The strongly connected components of a call graph.
#pragma once

#include <vector>

#include "ir/graph.h"

namespace miser {

using CallGraph = Table<FunctionId, std::vector<FunctionId>>;

// Callees come before their callers. Every function is in one component.
std::vector<std::vector<FunctionId>> components_of(const CallGraph& callees);

}  // namespace miser
