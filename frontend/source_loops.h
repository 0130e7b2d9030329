// Lists the loops as they are written, for `miser borrows`: lowering never sees those of an unapplied
// functor, and drops those that cannot be reached.
#pragma once

#include <vector>

#include "frontend/typing/typed_tree.h"
#include "ir/mir/mir.h"

namespace miser {

// In source order.
std::vector<mir::SourceLoop> find_source_loops(const typing::Unit& unit);

}  // namespace miser
