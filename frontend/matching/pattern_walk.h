// Walks over patterns.
#pragma once

#include <functional>
#include <vector>

#include "frontend/typing/typed_tree.h"

namespace miser::matching {

// Visits the pattern and all those within it, outermost and leftmost first.
void for_each_subpattern(const typing::Pattern& pattern,
                         const std::function<void(const typing::Pattern&)>& visit);

// The same, but for or-patterns and all that is in them.
void for_each_unconditional(const typing::Pattern& pattern,
                            const std::function<void(const typing::Pattern&)>& visit);

// The variables that it binds, each once, from left to right.
std::vector<const typing::Value*> bound_variables(const typing::Pattern& pattern);

// The variable that is the whole pattern, or null.
const typing::Value* as_variable(const typing::Pattern& pattern);

}  // namespace miser::matching
