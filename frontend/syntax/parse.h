// Source text to syntax tree.
#pragma once

#include <optional>

#include "frontend/syntax/tree.h"
#include "support/diagnostics.h"
#include "support/source.h"

namespace miser::syntax {

// How deep expressions, patterns, types and modules may nest, all kinds counted together.
inline constexpr uint32_t max_nesting = 50'000;

// Both stop at the first error, report it and return nothing. Both record the file's line directives.
std::optional<Tree> parse_implementation(Sources& sources, FileId file, Diagnostics& diagnostics);
std::optional<Tree> parse_interface(Sources& sources, FileId file, Diagnostics& diagnostics);

}  // namespace miser::syntax
