// Counts the inlined calls of functions that make a promise.
//
// Such a call begins at its `call_mark`. Nothing marks its return, as that would keep the optimiser from
// merging the callee's last branch with the caller's next. But every instruction knows the calls that it was
// inlined through, and those with an effect stay in order: so the call has returned when control reaches one
// that is not its own.
#pragma once

#include <map>

#include "passes/audit/table_code.h"

namespace miser::audit {

struct InlinedProbe {
  size_t probe;
  size_t gate;  // The probe whose gate it uses.
};

// `counted` has the calls to count in this function.
void count_inlined_calls(cmm::Function& function, const std::map<InlinedCallId, InlinedProbe>& counted,
                         const cmm::Program& program, const Imports& imports);

}  // namespace miser::audit
