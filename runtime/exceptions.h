// The predefined exceptions, and how the runtime raises them.
#pragma once

#include "runtime/machine.h"
#include "runtime/values.h"

namespace miser::runtime {

// A layout::ExceptionConstructor with at most one argument.
struct alignas(layout::object_alignment) PredefinedException {
  const PredefinedException* self;
  const void* name;
  int32_t argument_count;
  int32_t ordinal;
  const void* argument_descriptor;
};

// An exception with one constant argument.
struct alignas(layout::object_alignment) StaticException {
  const PredefinedException* constructor;
  const void* argument;
};

extern "C" {
extern const PredefinedException miser_exception_Out_of_memory, miser_exception_Stack_overflow,
    miser_exception_Sys_error, miser_exception_Failure, miser_exception_Invalid_argument,
    miser_exception_End_of_file, miser_exception_Division_by_zero, miser_exception_Not_found,
    miser_exception_No_method, miser_exception_Ambiguous_method, miser_exception_Bad_cast,
    miser_exception_Match_failure, miser_exception_Assert_failure, miser_exception_Sys_blocked_io,
    miser_exception_Undefined_recursive_module;
extern const StaticException miser_bounds_error;

// If set, this is called before Stack_overflow or Out_of_memory is raised, and before a signal's handler
// runs. No verdict speaks of those, so the audit sets it.
extern void (*miser_excuse_hook)();

// Starts a backtrace, and jumps to the innermost handler. No destructor runs on the way.
[[noreturn]] void miser_raise(Word exception);

// Completes the record of a new constructor, and returns it.
Word miser_define_exception(Word record);

Word miser_token_argument(Word exception);
Word miser_exception_text(Word exception);  // As Printexc.to_string gives it, without the user's printers.
}

[[noreturn]] void raise_out_of_memory();
[[noreturn]] void raise_stack_overflow();

// Raises Sys_error with errno's text, after "path: " if a path is given.
[[noreturn]] void raise_system_error(Word path = 0);

// These two allocate nothing.
template <StaticString Message>
[[noreturn]] void raise_failure() {
  static constexpr StaticException exception{&miser_exception_Failure, &static_string_object<Message>};
  miser_raise(word(&exception));
}

template <StaticString Message>
[[noreturn]] void raise_invalid_argument() {
  static constexpr StaticException exception{&miser_exception_Invalid_argument,
                                             &static_string_object<Message>};
  miser_raise(word(&exception));
}

}  // namespace miser::runtime
