// Tells the runtime of each `raise_notrace` and `exit`, so that it can judge the calls that they end against
// `ctl`.
//
// An unknown call can hide either from the check. So each call leaves in the table how many unknown calls
// lead to its callee, and an open call is judged only if that number is the same as when it began.
#pragma once

#include "passes/audit/table_code.h"

namespace miser::audit {

void watch_control_flow(cmm::Program& program, const Imports& imports);

}  // namespace miser::audit
