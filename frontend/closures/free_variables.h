// What closure conversion needs to know before it starts: what each function mentions from outside it, and
// how each named function is used.
#pragma once

#include <unordered_set>

#include "frontend/budget.h"
#include "ir/core/core.h"

namespace miser::core {

struct FreeVariable {
  VariableId variable;
  bool as_value;  // And not just called.
  auto operator<=>(const FreeVariable&) const = default;
};

struct Usage {
  Table<FunctionId, std::vector<FreeVariable>> free;  // In order of first mention. No globals.
  std::unordered_set<VariableId> used_as_value;       // After the group that defines it.

  // The functions that their own `let rec` may store, return or compare. Calling one needs no identity, and
  // nor does passing it to a function, such as `List.iter`, that only calls its parameter.
  std::unordered_set<VariableId> kept_by_own_group;
};

Usage find_usage(Program& program, Budget& budget);  // Throws TooLarge.

}  // namespace miser::core
