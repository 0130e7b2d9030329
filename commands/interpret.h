// `miser opt --interpret`: runs Cmm in the interpreter, on the real runtime's primitives.
#pragma once

#include "driver/compilation.h"

namespace miser {

// Ends the process as the program would, after printing the counts on standard error.
[[noreturn]] void interpret_and_exit(const Compilation& compilation);

}  // namespace miser
