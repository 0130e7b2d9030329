// Lists the loops as they are written, for `miser borrows`: lowering never sees those of an unapplied
// functor, and drops those that cannot be reached.
#pragma once

#include <vector>

#include "frontend/typing/typed_tree.h"
#include "ir/mir/mir.h"

namespace miser {

// Appends them, in source order.
void find_source_loops(const typing::Unit& unit, std::vector<mir::SourceLoop>& loops);

}  // namespace miser
