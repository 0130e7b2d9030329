// Questions about the code as it stands, which need no inference.
#pragma once

#include <functional>
#include <vector>

#include "ir/mir/mir.h"

namespace miser::infer {

AssumptionId assumption_of(const mir::Instr& call);  // None if it has none.

// Calls `visit` with each function that a constant holds a closure of, unless `is_seen` has the constant.
void for_each_closure_in(const mir::Program& program, mir::ConstantId constant, std::vector<bool>& is_seen,
                         const std::function<void(FunctionId)>& visit);

// The functions that have an operation of generics.h, or call or make a closure of one that does.
Table<FunctionId, bool> functions_touching_dyn(const mir::Program& program);

}  // namespace miser::infer
