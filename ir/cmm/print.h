// Cmm as text. docs/cmm.md describes the syntax.
#pragma once

#include <string>

#include "ir/cmm/cmm.h"
#include "ir/listing.h"

namespace miser::cmm {

// For reading: no spans, constants in place, and values under their ids. It parses to the same behaviour.
std::string print(const Program& program);
std::string print(const Program& program, FunctionId function);

// Everything: parsing this loses nothing but the numbering of ids.
std::string print_with_spans(const Program& program, const Sources& sources);

// The lines that print() gives each of these functions.
Table<FunctionId, Listing> print_lines(const Program& program, const std::vector<FunctionId>& ids);

}  // namespace miser::cmm
