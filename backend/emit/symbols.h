// The assembler's names for functions and data. A function's is what a debugger or a profiler shows.
#pragma once

#include <string>

#include "backend/machine.h"

namespace miser::machine {

// Each is the source name, `Main.Inner.f`. The second function of one name is `Main.Inner.f.2`, and so on.
// A global one always has a dot, so that it cannot be taken for a name of C.
Table<FunctionId, std::string> function_symbols(const Program& program, bool are_global);

std::string module_name(const SourceFile& file);  // `Main`, for main.ml.

std::string data_symbol(const cmm::Symbol& symbol);

// For a name that another object file knows, and that must be kept as it is.
std::string linked_name(const std::string& name);

}  // namespace miser::machine
