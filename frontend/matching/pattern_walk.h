// Walks over patterns.
#pragma once

#include <functional>
#include <vector>

#include "frontend/typing/typed_tree.h"

namespace miser::matching {

// Visits the pattern and all those within it, outermost and leftmost first.
void for_each_subpattern(const typing::Pattern& pattern,
                         const std::function<void(const typing::Pattern&)>& visit,
                         bool enters_choices = true);

// The same, but for or-patterns and all that is in them.
inline void for_each_unconditional(const typing::Pattern& pattern,
                                   const std::function<void(const typing::Pattern&)>& visit) {
  for_each_subpattern(pattern, visit, false);
}

template <class Test>
bool any_subpattern(const typing::Pattern& pattern, Test holds) {
  bool found = false;
  for_each_subpattern(pattern, [&](const typing::Pattern& part) { found |= holds(part); });
  return found;
}

// The variables that it binds, each once, from left to right.
std::vector<const typing::Value*> bound_variables(const typing::Pattern& pattern);

// The variable that is the whole pattern, or null.
const typing::Value* as_variable(const typing::Pattern& pattern);

}  // namespace miser::matching
