// The program's own stack.
#pragma once

namespace miser::runtime {

// Maps a large stack with a guard that raises Stack_overflow, moves there, starts the allocator and calls
// `body`, which must not return.
[[noreturn]] void run_on_guarded_stack(void (*body)());

}  // namespace miser::runtime
