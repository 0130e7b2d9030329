// Elaborates expressions.
#pragma once

#include "frontend/elaborate/context.h"

namespace miser::elaborate {

ExprId expression(Context& cx, const Expr& expr);

// They are to run from right to left. If borrows call for another order, `code` runs them. A null
// expression gives none.
Operands operands(Context& cx, Bindings& code, const Exprs& exprs);

core::ConstantId constant_of(Context& cx, const typing::Constant& constant);
ExprId make_array(Context& cx, Operands items, TypeId type);
ExprId library_value(Context& cx, std::string_view module, std::string_view name);
void prepare_for_lazy(Context& cx);  // Sets core::Program::force.
ExprId suspension(Context& cx, ExprId value, TypeId type, bool is_forced = false);  // `lazy value`

// The function from a descriptor for each of `quantified` to the value.
ExprId generalised(Context& cx, ExprId value, TypeIds quantified);
// What the variables of a polymorphic field stand for in its use at `type`.
TypeIds field_arguments(Context& cx, const typing::Field& field, const Frame* frame, TypeId type);
// Applies what the field holds to the descriptors of those.
ExprId field_instance(Context& cx, ExprId general, const typing::Field& field, const Frame* frame,
                      TypeId type);

// Raises Match_failure or Assert_failure.
ExprId raise_located(Context& cx, std::string_view exception, Span span, TypeId type);

}  // namespace miser::elaborate
