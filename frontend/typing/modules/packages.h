// First-class modules (Frisch and Garrigue, "First-class modules and composable signatures", 2010).
//
// A packed module is a block of its *parts*: the values, exceptions and submodules that its module type
// declares, in order, and then its abstract types, by name. A submodule is such a block too, and a functor is
// a function from one to another. Unpacking makes a module whose components are definitions, and a pattern
// that binds them.
#pragma once

#include "frontend/typing/expressions/patterns.h"

namespace miser::typing {

Type* package_type(Context& cx, syntax::ModuleTypeId id);  // `(module S with type t = u)`
Expr* check(Context& cx, const syntax::expr::Pack& node, Span span, const Expected& expected);
const Module* unpack(Context& cx, syntax::ExprId id, Span span);  // `(val e)`
const Pattern* unpacking_pattern(Context& cx, const syntax::Name& name, Type* expected, Span span,
                                 PatternVariables& variables);

}  // namespace miser::typing
