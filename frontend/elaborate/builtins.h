// Expands the `%` externals that ir/primitives.cpp lists, at the type of each use, and calls of Printf.
#pragma once

#include "frontend/elaborate/context.h"

namespace miser::elaborate {

ExprId expand_builtin(Context& cx, const typing::Value& external, TypeId type, Operands arguments);

// The type whose descriptor a builtin takes, where it is used at `type`. None for most.
TypeId described_type(Context& cx, const typing::Value& external, TypeId type);

ExprId inject(Context& cx, ExprId value, TypeId type);

// `op` on an array or a string and an index. `code` evaluates the operands and checks the bounds.
ExprId checked_access(Context& cx, Bindings& code, mir::Operator op, Operands operands, TypeId type);

// None unless it is a full application of a Printf function to a literal. See formats.cpp.
ExprId expand_format(Context& cx, Bindings& code, const Application& call, TypeId type);

}  // namespace miser::elaborate
