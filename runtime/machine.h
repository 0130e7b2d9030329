// The few things that C++ cannot say, written in machine.S.
#pragma once

#include "runtime/layout.h"

extern "C" {

// Jumps to the innermost handler. No destructor runs on the way.
[[noreturn]] void miser_unwind(miser::layout::Word exception);

// The same, but first zeroes the registers and the frames that it leaves. The collector would take a pointer
// there for a root, and so keep what the handler means to free.
[[noreturn]] void miser_wipe_and_unwind(miser::layout::Word exception);

// Calls body(argument), which may be C++ or generated code, with r14 and r15 set up and under a handler.
// Returns the exception that left it, or 0.
miser::layout::Word miser_try(void (*body)(void*), void* argument);

// Calls a closure of arity 1.
miser::layout::Word miser_call_closure(miser::layout::Word closure, miser::layout::Word argument);

// Calls a function that never returns, on the stack that ends at `top`.
[[noreturn]] void miser_switch_stack(void* top, void (*body)());
}
