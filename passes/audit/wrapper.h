// The code that goes around a measured function.
#pragma once

#include "passes/audit/instrument.h"
#include "passes/audit/table_code.h"

namespace miser::audit {

// The functions of runtime/audit.cpp.
struct RuntimeCalls {
  ExternalId start, leave, reenter, excuse;
};

struct Wrapping {
  FunctionId function;
  size_t probe;
  size_t gate;       // The probe whose gate it uses.
  bool shares_gate;  // With other instances of its function.
  Trust trust;
  bool may_return;  // By its summary.
};

// Moves the function's body to a new function. Its id, and so every call and closure, now means the wrapper.
void wrap(cmm::Program& program, const Wrapping& wrapping, TableSymbols symbols, RuntimeCalls runtime);

}  // namespace miser::audit
