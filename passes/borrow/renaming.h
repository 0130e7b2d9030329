// The test for a loop's fixed point: whether two environments are equal up to the names of their loans.
#pragma once

#include <map>
#include <vector>

#include "passes/borrow/environment.h"

namespace miser::borrow {

struct Comparison {
  bool is_equal = true;
  std::map<LoanId, LoanId> renaming;  // From the new environment's names to the old one's.
  // Those whose values differ, or else those tied to an abstraction that does.
  std::vector<VariableId> changed;
};

// `joined` is a join with `head`, so its fixed entries are in both. Their ids keep their names. The others
// are matched by where they occur in the variables.
Comparison compare_up_to_renaming(const Environment& head, const Environment& joined);

}  // namespace miser::borrow
