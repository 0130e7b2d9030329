// Elaborates borrows and owned values. To the machine a borrow is an address; around the real code, an Access
// or a Transfer tells the borrow checker what that code means.
//
// Only *tracked* variables get those: the ones of a restricted type, and the ones that some borrow starts
// from.
#pragma once

#include "frontend/elaborate/context.h"

namespace miser::elaborate {

ExprId tracked_access(Context& cx, const Expr& expr);  // None unless it reads or writes a tracked place.
ExprId borrow(Context& cx, const typing::expr::Borrow& borrow, TypeId type);
ExprId assignment(Context& cx, const typing::expr::Assign& assign);

// A borrow is evaluated after the other operands, so `add r !r` and `add !r r` both pass.
bool is_taken_last(Context& cx, const Expr& operand);

// Evaluates what a match is to look at. An item that is a place is inspected where it is.
std::vector<core::Match::Subject> inspect(Context& cx, Bindings& code, const Exprs& items,
                                          bool left_to_right);
core::Match::Subject subject_of(Context& cx, Bindings& code, ExprId value, Span span);

// ---- Calls ----

void declare_regions(Context& cx, const Expr& code, core::Function& function);
std::vector<bool> unmarked_arguments(Context& cx, const Application& call);  // See core::Apply.
// None unless it is `Borrow.replace` or `Borrow.swap` of what holds a borrow, which is more than one word.
ExprId exchange_borrows(Context& cx, const Application& call, TypeId type);
void refuse_if_partial(Context& cx, const Application& call, TypeId result);
// Wraps the code of a call, if the checker must know of it. `arguments` are atoms, if any is a borrow.
ExprId transfer(Context& cx, const Application& call, Operands arguments, ExprId code);

}  // namespace miser::elaborate
