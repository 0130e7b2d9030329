// The runtime as a shared library, for the Cmm interpreter. It is the real runtime, but for the three parts
// that only suit generated code: the collector, the program's stack and machine.S. hosted.cpp replaces them.
#pragma once

#include <cstddef>

#include "runtime/layout.h"

namespace miser::hosted {

using layout::Word;

struct Result {
  Word value = 0;
  bool is_exception = false;
};

// What the runtime asks of the interpreter.
struct Guest {
  void* (*take_memory)(size_t bytes);  // Zeroed and aligned, or null. It is never given back.
  Result (*run_main)();
  Result (*call_closure)(Word closure, Word argument);
};

// What the interpreter asks of the runtime. The library exports one, as `interface_symbol`.
struct Interface {
  // Runs the program as `main` would, and ends the process.
  void (*run)(const Guest& guest, char** arguments);
  // Calls body(argument). Returns the exception that left it, or 0.
  Word (*attempt)(void (*body)(void*), void* argument);
  uint64_t* allocations;
  uint64_t* allocated_bytes;
  Word* static_descriptors;  // To be filled in before `run`.
  size_t static_descriptors_words;
};

inline constexpr char interface_symbol[] = "miser_hosted";

}  // namespace miser::hosted
