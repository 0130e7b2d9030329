// Cmm as text and as JSON. docs/cmm.md describes both.
#pragma once

#include <string>

#include "ir/cmm/cmm.h"
#include "ir/listing.h"

namespace miser::cmm {

// With `sources`, it has spans, and parsing it loses nothing but the numbering of ids. Without, it is for
// reading: constants are in place, and values under their ids. That parses to the same behaviour.
std::string print(const Program& program, const Sources* sources = nullptr);
std::string print(const Program& program, FunctionId function);

// The lines that print() gives each of these functions.
Table<FunctionId, Listing> print_lines(const Program& program, const std::vector<FunctionId>& ids);

std::string to_json(const Program& program, const Sources& sources);

// The name that the text and the JSON give each function. They are all different.
Table<FunctionId, std::string> function_names(const Program& program);

}  // namespace miser::cmm
