// Infers the types of borrows. `!`, `:=` and patterns go through a borrow where its type is known by then;
// whatever can wait for whole types is in borrow_rules.cpp. A program without this syntax pays nothing.
#pragma once

#include "frontend/typing/context.h"

namespace miser::typing {

void notice_borrows(Context& cx, const syntax::Tree& tree);
Type* borrow_type(Context& cx, bool is_mutable, Type* target);
void declare_regions(Context& cx, Type* function, Span span);
Type* borrow_signature(Context& cx, const syntax::expr::Function& function, size_t first);
size_t count_borrows(Context& cx, Type* type);
void note_declared(Context& cx, const void* node, size_t borrows);
void keep_monomorphic_if_restricted(Context& cx, Type* type);
void declare_owned(TypeConstructor& type, const syntax::TypeDeclaration& declaration);
void check_stored_types(Context& cx, const TypeConstructor& type);
void check_stored_type(Context& cx, Type* type, Span span, bool is_in_owner);
void check_external(Context& cx, const Value& external);
Expr* check(Context& cx, const syntax::expr::Borrow& node, Span span, const Expected& expected);
Expr* cell_access(Context& cx, const Expr* function, const syntax::expr::Apply& node, Span span);
const Expr* shared_argument(Context& cx, syntax::ExprId id, const Expected& expected);

// borrow_rules.cpp. Throws a Rejection for the first place in the unit that breaks a rule.
void check_borrow_rules(const Context& cx);

}  // namespace miser::typing
