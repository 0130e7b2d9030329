// Keeps promises attached to the code that an outside pass gives back, and checks them again if it has
// changed code that had been judged.
//
// The check reads Cmm, and machine code cannot be turned back into that. So a function that has changed in a
// way that could matter gets, in its Cmm, a call of unknown code in every block. Then the check decides as
// usual which promises depend on it. A recheck does nothing if the check had no need to run.
#pragma once

#include "driver/compilation.h"

namespace miser {

// Calls `replace`, which puts an answer in place of the Mir or Cmm, and gives the promises back to it.
void keep_promises(Compilation& compilation, const std::function<void()>& replace);

void recheck_promises(Compilation& compilation, const std::string& culprit);

// A function is trusted if it allocates on the same paths as `before`. If not, but it can reach no
// allocation, it is taken to end in any way. Any code or data may decide which exception is raised, so after
// any change at all, a handler is taken to catch every one.
void recheck_after_code_changed(Compilation& compilation, const machine::Program& before,
                                const std::string& culprit);

// No function is trusted.
void recheck_after_assembly_changed(Compilation& compilation, const std::string& culprit);

}  // namespace miser
