// How a program starts and ends.
#pragma once

#include "runtime/layout.h"

// If set, this is called at the start of every `exit`, before the at_exit functions. That includes the exit
// after the program's last line, and the one after an uncaught exception. The process then ends through C's
// exit(), so a function given to atexit() runs after all the program's output is flushed.
extern "C" void (*miser_exit_hook)();

namespace miser::runtime {

// Runs `program` on a large stack of its own, then exits.
[[noreturn]] void run_process(char** arguments, void (*program)(void*));

}  // namespace miser::runtime
