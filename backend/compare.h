// What an outside pass has done to a function. Both versions must have the same ids: see `resolve`.
#pragma once

#include <optional>

#include "backend/machine.h"

namespace miser::machine {

// The first place where `after` is not just `before` with other locations and moves.
std::optional<Fault> find_change_beyond_allocation(const Program& before, const Program& after);

// Whether nothing differs but what the register checker vouches for. After layout it vouches for no move.
bool do_the_same(const Program& before, const Program& after);

// Whether the two have the same graph, with the same allocations, calls and raises in each block.
bool have_same_effects(const Program& before, const Program& after, FunctionId function);

}  // namespace miser::machine
