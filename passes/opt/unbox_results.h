// Constructed product results (Baker-Finch, Glynn and Peyton Jones, 2004): returns a tuple in registers to a
// caller that only takes it apart.
//
//     v = call divide (a, b); field 0 v; field 1 v    =>    q, r = call divide' (a, b)
//
// The copy `divide'` returns the fields, and the original stays for callers that want the tuple, so no path
// gains an allocation. Functions that the callee ends in by tail calls get copies too, which keeps those
// calls in tail position.
#pragma once

#include "ir/mir/mir.h"
#include "passes/opt/settings.h"

namespace miser::opt {

void unbox_results(mir::Program& program, Remarks& remarks, const FollowUp& clean_up);

}  // namespace miser::opt
