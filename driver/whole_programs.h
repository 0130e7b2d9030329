// Reads a whole program in Mir, Cmm or machine code, as text or as JSON, and finds its place in the pipeline.
#pragma once

#include "driver/compilation.h"

namespace miser {

// Whether the path is that of such a program, or is `-`, for standard input.
bool is_whole_program(const std::string& path);

void load_whole_program(Compilation& compilation, const std::string& path);

}  // namespace miser
