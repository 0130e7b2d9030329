// Cmm as text. docs/cmm.md describes the syntax.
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

}  // namespace miser::cmm
