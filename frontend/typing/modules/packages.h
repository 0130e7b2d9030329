// First-class modules (Frisch and Garrigue, "First-class modules and composable signatures", 2010).
//
// A packed module is a block of its *parts*: the values, exceptions and submodules that its module type
// declares, in order, and then its abstract types, by name. A submodule is such a block too, and a functor is
// a function from one to another. Unpacking makes a module whose components are definitions, and a pattern
// that binds them.
//
// The parts of a module whose type `T` is abstract are not known until Frames has resolved `T`. So they are
// left to one of two functors, which are written for the definition of `T` when Frames asks for them:
//
//     packer      functor (X : T) -> struct let packed = (module X : T) end
//     unpacker    functor (P : sig val packed : (module T) end) -> (val P.packed)
//
// If `T` itself came out of a package, nothing can look inside its modules, and both are the identity.
#pragma once

#include "frontend/typing/expressions/patterns.h"

namespace miser::typing {

// At any depth.
void for_each_part(std::vector<PackagePart>& parts, const std::function<void(PackagePart&)>& visit);

Type* package_type(Context& cx, syntax::ModuleTypeId id);  // `(module S with type t = u)`
Expr* check(Context& cx, const syntax::expr::Pack& node, Span span, const Expected& expected);
const Module* unpack(Context& cx, syntax::ExprId id, Span span);  // `(val e)`
// `(module M)`, which binds `package`, and then runs its Value::unpacking.
const Pattern* unpacking_pattern(Context& cx, Value* package, Span span, PatternVariables& variables);
// `value :> type`, if they are packages with the same components at run time. Else null.
Expr* repack(Context& cx, const Expr* value, Type* type, Span span);

}  // namespace miser::typing
