// Source text to syntax tree.
#pragma once

#include <optional>
#include <set>
#include <string_view>

#include "frontend/syntax/tree.h"
#include "support/diagnostics.h"
#include "support/source.h"

namespace miser::syntax {

// How deep expressions, patterns, types and modules may nest, all kinds counted together.
inline constexpr uint32_t max_nesting = 50'000;

// Records the file's line directives. After an error it reports that, and goes on at the next top-level item.
Tree parse(Sources& sources, FileId file, bool is_interface, Diagnostics& diagnostics);

// The same, but they give nothing if there was an error.
std::optional<Tree> parse_implementation(Sources& sources, FileId file, Diagnostics& diagnostics);
std::optional<Tree> parse_interface(Sources& sources, FileId file, Diagnostics& diagnostics);

// The names that seem to start the path of a module. It looks only at neighbouring tokens, so it may be wrong
// either way.
std::set<std::string_view> likely_modules(const std::string& source);

}  // namespace miser::syntax
