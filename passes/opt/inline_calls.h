// Inline expansion (Scheifler, 1977): replaces calls with copies of their callees. Which calls to take is for
// the caller to say.
//
// A copy's returns become jumps, and its tail calls ordinary ones, unless the call was itself a tail call.
// Inside a `try`, whatever may raise gets the call's exception edge. Each copied instruction remembers the
// call that it was inlined through. Run `simplify` afterwards.
#pragma once

#include <functional>

#include "ir/mir/mir.h"

namespace miser::opt {

// It is given each call at the address that the call had before inlining began.
using InliningChoice = std::function<bool(const mir::Instr& call)>;

// Gives whether it inlined anything. The calls inside the copies are not offered.
bool inline_calls(mir::Function& caller, mir::Program& program, const InliningChoice& is_chosen);

}  // namespace miser::opt
