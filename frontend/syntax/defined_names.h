// The names that an item or a pattern defines, as far as its syntax shows.
#pragma once

#include <functional>

#include "frontend/syntax/tree.h"

namespace miser::syntax {

DefinedNames names_defined_by(const Tree& tree, const Item& item);

// From left to right, each once. An alias is the `x` of `p as x`.
void for_each_variable(const Tree& tree, PatternId id,
                       const std::function<void(const Name&, bool is_alias)>& visit);

// The patterns just inside this one.
std::vector<PatternId> parts_of(const Pattern& whole);
bool has_part(const Tree& tree, PatternId id, bool (*test)(const Pattern&));  // Itself, or at any depth.
bool has_constructor(const Tree& tree, PatternId id);  // Then OCaml reads a local `let` as a `match`.

}  // namespace miser::syntax
