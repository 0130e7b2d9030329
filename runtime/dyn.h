// A `dyn` in memory. The compiler makes its own code for tests, casts and dispatch; the runtime does just
// what depends on a type that is not known until the program runs.
#pragma once

#include "runtime/descriptors.h"

namespace miser::runtime {

// `type` is interned, and is not `dyn`, nor a tuple with a `dyn` among its components.
struct Box {
  const Descriptor* type;
  Word content;
};

inline const Box& open_box(Word dyn) { return *pointer<const Box>(dyn); }

// Orders two different types by their printed names. Never 0.
int compare_types(const Descriptor* left, const Descriptor* right);

}  // namespace miser::runtime
