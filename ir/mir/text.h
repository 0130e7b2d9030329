// Mir as text and as JSON. docs/mir.md describes both.
#pragma once

#include <optional>
#include <string>

#include "ir/listing.h"
#include "ir/mir/mir.h"
#include "ir/text/node.h"
#include "support/diagnostics.h"

namespace miser::mir {

// With `sources`, it has spans, and parsing it loses nothing that a pass reads. Without, it is for reading:
// constants are in place, and values under their ids.
std::string print(const Program& program, const Sources* sources = nullptr);
std::string print(const Program& program, FunctionId function);

// Its names are unique only within the function, so its cost does not depend on the rest of the program.
Listing print_lines(const Program& program, FunctionId function);

std::string to_json(const Program& program, const Sources& sources);

// The name that the text and the JSON give each function. They are all different.
Table<FunctionId, std::string> function_names(const Program& program);

// A verified program, or nothing after one error. The tree may be anything at all. Files that its spans name
// are added to `sources`. If an outside pass made it from the `earlier` program, functions and definitions
// keep their ids, and borrows can be read.
std::optional<Program> resolve(const miser::text::Node& tree, Sources& sources, Diagnostics& diagnostics,
                               const Program* earlier = nullptr);

}  // namespace miser::mir
