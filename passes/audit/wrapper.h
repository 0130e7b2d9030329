// The code that goes around a measured function.
#pragma once

#include "passes/audit/instrument.h"
#include "passes/audit/table_code.h"

namespace miser::audit {

struct Wrapping {
  FunctionId function;
  size_t probe;
  size_t gate;  // The probe whose gate it uses.

  Trust trust;
  bool may_return;  // By its summary.
};

// Moves the function's body to a new function. Its id, and so every call and closure, now means the wrapper.
void wrap(cmm::Program& program, const Wrapping& wrapping, const Imports& imports);

}  // namespace miser::audit
