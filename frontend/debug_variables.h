// Chooses the variables that a debugger will show, and finds the part of the source in which each is in
// scope.
//
// Every instruction has a span, so the back end can tell from that alone which variables it sees. No pass in
// between has to keep track of scopes.
#pragma once

#include "ir/core/core.h"

namespace miser::core {

// Sets `debugged` in place of `is_observed`. It needs the program as it was elaborated, with its matches
// whole.
void find_debug_variables(Program& program);

// For the parameter through which a function gets a variable from outside it. None if that is not shown.
mir::VariableId debugged_capture(Program& program, VariableId outer, bool is_address = false);

}  // namespace miser::core
