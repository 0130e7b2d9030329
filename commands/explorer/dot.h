// Control-flow graphs in the language of Graphviz.
#pragma once

#include <string>

#include "driver/compilation.h"

namespace miser::explorer {

// One graph, with a cluster for each function that is not the library's.
std::string to_dot(const Compilation& compilation);

}  // namespace miser::explorer
