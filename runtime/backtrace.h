// Backtraces: the places that the latest exception has come through. frame_table.h has the compiler's side.
#pragma once

#include "runtime/values.h"

extern "C" {
extern bool miser_is_tracing;
extern const miser::layout::Word* miser_c_caller;  // The stack pointer, when generated code last called C.
}

namespace miser::runtime {

struct Backtrace {
  static constexpr uint32_t capacity = 1024;  // As in OCaml.

  // Negated, so that the collector sees no pointer. 0 after a raise that became a jump, which may build none.
  Word hidden_exception;
  uint32_t length;
  uint32_t entries[capacity];  // Each is twice a place, plus 1 if that is a raise.
};
extern Backtrace latest_backtrace;

void read_tracing_setting();  // From OCAMLRUNPARAM.

// Starts a backtrace, if they are being recorded, at the call of C that is running.
void trace_primitive(Word exception);

// Empty if the latest is that of another exception, as it is after `raise_notrace`.
Backtrace backtrace_of(Word exception);

void print_latest_backtrace();  // On standard error.

}  // namespace miser::runtime
