// Charges every allocation to a line of the user's source, for `miser audit --sites`.
//
// Code from the user's files knows its line. Library code charges the line that called it: each call leaves
// that in the table, and a library function reads it on entry, before a callback can change it.
#pragma once

#include <vector>

#include "passes/audit/table_code.h"

namespace miser::audit {

// The counters will start `offset` bytes into the table. Gives Plan::lines.
std::vector<Span> count_lines(cmm::Program& program, const Sources& sources, const Imports& imports,
                              size_t offset);

}  // namespace miser::audit
