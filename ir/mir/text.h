// Mir as text. docs/mir.md describes the syntax.
#pragma once

#include <optional>
#include <string>

#include "ir/listing.h"
#include "ir/mir/mir.h"
#include "support/diagnostics.h"

namespace miser::mir {

// With `sources`, it has spans, and parsing it loses nothing that a pass reads. Without, it is for reading:
// constants are in place, and values under their ids.
std::string print(const Program& program, const Sources* sources = nullptr);
std::string print(const Program& program, FunctionId function);

// Its names are unique only within the function, so its cost does not depend on the rest of the program.
Listing print_lines(const Program& program, FunctionId function);

// A verified program, or nothing after one error. Files that the text's spans name are added to `sources`.
std::optional<Program> parse(Sources& sources, FileId file, Diagnostics& diagnostics);

}  // namespace miser::mir
