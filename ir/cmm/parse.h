// Reads Cmm text. docs/cmm.md describes the syntax.
#pragma once

#include <optional>

#include "ir/cmm/cmm.h"
#include "ir/text/node.h"
#include "support/diagnostics.h"

namespace miser::cmm {

// A verified program, or nothing after one error. Files that the text's spans name are added to `sources`.
std::optional<Program> parse(Sources& sources, FileId file, Diagnostics& diagnostics);

// The same, from a tree, which may be anything at all. If an outside pass made it from the `earlier` program,
// functions and definitions keep their ids.
std::optional<Program> resolve(const miser::text::Node& tree, Sources& sources, Diagnostics& diagnostics,
                               const Program* earlier = nullptr);

}  // namespace miser::cmm
