// Finds what each function uses of the frames around it, and checks that no such function can outlive them.
#pragma once

#include "frontend/closures/function_uses.h"
#include "support/diagnostics.h"

namespace miser::core {

struct Capture {
  Span span;  // Of its first mention, or of that of a function that has it.
  bool is_mutable = false;
};
// The mutable and the restricted variables from outside a function, and the parameters marked `&fun`.
using Captures = std::map<VariableId, Capture>;

Table<FunctionId, Captures> find_captures(Program& program, const FunctionUses& uses);

// A function that captures, and a marked parameter, may only be called in full or given for a marked
// parameter. Says whether all is well.
bool check_captures(const Program& program, const FunctionUses& uses,
                    const Table<FunctionId, Captures>& captures, Diagnostics& diagnostics);

}  // namespace miser::core
