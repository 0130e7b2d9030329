// The zero-alloc check again, after an outside pass has changed code that it had judged.
//
// The check reads Cmm, and machine code cannot be turned back into that. So a function that has changed in a
// way that could matter gets, in its Cmm, a call of unknown code in every block. Then the check decides as
// usual which promises depend on it. Each function here does nothing if the check had no need to run.
#pragma once

#include "driver/compilation.h"

namespace miser {

void recheck_promises(Compilation& compilation);

// A function is trusted if it allocates on the same paths as `before`, or if it can reach no allocation at
// all.
void recheck_after_code_changed(Compilation& compilation, const machine::Program& before,
                                const std::string& culprit);

// No function is trusted.
void recheck_after_assembly_changed(Compilation& compilation, const std::string& culprit);

}  // namespace miser
