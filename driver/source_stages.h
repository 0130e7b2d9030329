// Runs the frontend on a compilation's units, with the embedded library.
#pragma once

#include <string>

#include "driver/compilation.h"

namespace miser {

void elaborate_sources(Compilation& compilation);

// The syntax trees or the signatures, as text.
std::string print_source_stage(Compilation& compilation, FrontendStage stage);

}  // namespace miser
