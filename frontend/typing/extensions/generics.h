// Generic functions: methods, their calls, dispatch types, and tests of run-time types.
//
// Hindley-Milner never sees an abstract type or a union. They stand only in *dispatch types*, and a value of
// one has the type's *erasure*, which has `dyn` in their place.
#pragma once

#include "frontend/typing/modules/structures.h"

namespace miser::typing {

void declare_hierarchy(TypeConstructor& type, const syntax::TypeDeclaration& declaration);
void define_parent(Context& cx, TypeConstructor& type, const syntax::TypeDeclaration& declaration);
Rejection misplaced_dispatch_type(const Context& cx, Span span);
Expr* check(Context& cx, const syntax::expr::TypeTest& node, Span span, const Expected& expected);
Expr* generic_call(Context& cx, const syntax::expr::Apply& node, Span span);
Rejection generic_as_value(const syntax::Path& path);
void check_method(Context& cx, const syntax::Item& item, ModuleBuilder& builder);  // Virtual or not.

}  // namespace miser::typing
