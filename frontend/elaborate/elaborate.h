// Elaboration: turns the typed tree into Core.
//
// Modules, labels, formats, `external`s and all sugar end here, so a new form of the language usually needs
// nothing after it. A functor's body is elaborated again at each application. A top-level function, and any
// item of the library, is elaborated only when something names it.
//
//     top_level     units and their items, on demand      expressions   data and control
//     bindings      variables, `let` and functions        calls         applications and labels
//     patterns      `match`, `try` and `let` of patterns  builtins      the `%` externals, and Printf
//     places        borrows and owned values              generics      generic functions and their methods
#pragma once

#include "frontend/frontend.h"
#include "frontend/typing/check.h"
#include "ir/core/core.h"

namespace miser::elaborate {

// Gives nothing if there has been an error.
std::optional<core::Program> elaborate_program(typing::Program& typed, const Sources& sources,
                                               const FrontendOptions& options, Diagnostics& diagnostics);

}  // namespace miser::elaborate
