// What can be asked of a compilation's program, whichever form it has. Where a function may be given, none
// stands for the whole program.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "driver/compilation.h"

namespace miser {

std::string_view name_of(Form form);

std::string print_program(const Compilation& compilation, FunctionId function = {});

// Throws an InternalError at the first fault.
void verify(const Compilation& compilation, FunctionId function = {});

size_t count_instructions(const Compilation& compilation, FunctionId function = {});

std::vector<FunctionId> live_functions(const Compilation& compilation);

// With what is known of its arguments, if it is an instance: "Main.area(circle)".
std::string title_of(const Identity& identity);
std::string title_of(const Compilation& compilation, FunctionId function);

// The tables that the present form's origins refer to.
const Provenance& provenance_of(const Compilation& compilation);

}  // namespace miser
