// Runs the passes of the pipeline table, with timing and verification, and prints their results.
#pragma once

#include <string>
#include <string_view>

#include "driver/pipeline.h"

namespace miser {

// The last entry with this name. Throws a Failure if there is none.
const Pass& find_pass(std::string_view name);

bool is_enabled(const Pass& pass, const Options& options);

void run_pass(Compilation& compilation, const Pass& pass);

// Goes on from where the compilation stands, up to and including the named pass, or to the end.
// Stops and gives false once the program has errors.
bool compile_through(Compilation& compilation, std::string_view last_pass);
bool compile(Compilation& compilation);

// The program in its present form.
std::string print_program(const Compilation& compilation);

}  // namespace miser
