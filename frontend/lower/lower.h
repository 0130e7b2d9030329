// Lowers a typed program to Mir.
//
// Modules, patterns and nested functions end here: a functor's body is lowered again at each application, a
// match becomes a tree of tests, and each function takes what it captures as its first parameters.
// Nothing of the library is lowered, or initialised, unless the user's code reaches it.
//
//     program_lowering   the top level, and the queue of functions to lower
//     usage              the analysis that comes first: captures, slots and descriptors
//     function/          one function's body; function_lowering.h lists the files that share that work
//     borrows/           the same for borrows and owned values
#pragma once

#include <optional>

#include "frontend/frontend.h"
#include "frontend/typing/check.h"

namespace miser::lower {

// Gives nothing if it reported an error.
std::optional<mir::Program> lower_program(typing::Program& typed, const Sources& sources,
                                          const FrontendOptions& options, Diagnostics& diagnostics);

}  // namespace miser::lower
