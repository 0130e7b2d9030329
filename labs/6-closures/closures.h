// Lab 6: what the pipeline is given in place of the pass `closures`.
#pragma once

#include "ir/core/builder.h"

namespace miser::lab {

using namespace core;

// Leaves no Lambda. Each function is closed, and is listed in `program.closed` unless it is top-level code.
void convert_closures(Program& program);

// The two below are written for you, in main.cpp. `captures` are the first arguments of `code`.

// The function as a value.
ExprId make_closure(Builder& build, FunctionId code, Exprs captures, TypeId type);

// A direct call, if there are as many arguments as the function takes. With fewer it is a closure, and with
// more the result is applied to the rest.
ExprId call_known(Builder& build, FunctionId code, Exprs captures, const Apply& call, TypeId type);

}  // namespace miser::lab
