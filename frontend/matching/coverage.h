// Which cases of a match can be chosen, and a value that none of them matches.
//
// This is the usefulness test of Maranget, "Warnings for pattern matching" (2007), asked of all rows in one
// search. The problem is NP-hard, so the search has a budget, which is linear in the size of the patterns.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frontend/typing/typed_tree.h"

namespace miser {

struct Coverage {
  std::optional<std::string> missed;  // In source syntax. A guarded case covers nothing.
  std::vector<bool> is_used;          // For each case.
  bool is_complete = true;            // If the budget ran out, every case counts as used.
};

Coverage find_coverage(const std::vector<typing::Case>& cases);

}  // namespace miser
