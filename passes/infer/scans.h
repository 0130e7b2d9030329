// Questions about the code as it stands, which need no inference.
#pragma once

#include "ir/mir/mir.h"

namespace miser::infer {

AssumptionId assumption_of(const mir::Instr& call);  // None if it has none.

// For each operand, whether it is a tuple of arguments.
inline std::vector<bool> splices_of(mir::CallGeneric call, size_t operands, const mir::Program& program) {
  return call.splices ? program.generics.splices[call.splices] : std::vector<bool>(operands);
}

// The functions that have an operation of generics.h, or call or make a closure of one that does.
Table<FunctionId, bool> functions_touching_dyn(const mir::Program& program);

}  // namespace miser::infer
