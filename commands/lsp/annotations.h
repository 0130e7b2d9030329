// What the analyses of the whole program say about the open files, for inlay hints and hover.
#pragma once

#include "commands/lsp/locator.h"
#include "driver/compilation.h"

namespace miser::lsp {

// For the URI of each open file of a compilation that has summaries, a list of
//
//     "range", "text"    what hover says there
//     "hint"             optional: the protocol's InlayHint
//     "function"         if it is a verdict: the name that reports give the function
Json annotations_of(const Compilation& compilation, const Workspace& workspace, Locator& locator);

}  // namespace miser::lsp
