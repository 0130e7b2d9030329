// The walk over expressions: one check() for each form. Variables, literals and control flow are in
// expressions.cpp, and the other forms in the files named below.
#pragma once

#include "frontend/typing/expressions/explain.h"
#include "frontend/typing/expressions/gadts.h"

namespace miser::typing {

Expr* check(Context& cx, syntax::ExprId id, const Expected& expected);
inline Expr* infer(Context& cx, syntax::ExprId id) { return check(cx, id, {fresh(cx)}); }
Expr* check_variable(Context& cx, const syntax::Path& path, Span span);
Expr* check_condition(Context& cx, syntax::ExprId id, std::string_view keyword);

// data.cpp
Expr* check(Context& cx, const syntax::expr::Tuple& node, Span span, const Expected& expected);
Expr* check(Context& cx, const syntax::expr::Construct& node, Span span, const Expected& expected);
Expr* check(Context& cx, const syntax::expr::List& node, Span span, const Expected& expected);
Expr* check(Context& cx, const syntax::expr::Array& node, Span span, const Expected& expected);
Expr* check(Context& cx, const syntax::expr::Record& node, Span span, const Expected& expected);
Expr* check(Context& cx, const syntax::expr::GetField& node, Span span, const Expected& expected);
Expr* check(Context& cx, const syntax::expr::SetField& node, Span span, const Expected& expected);

// functions.cpp
Expr* check(Context& cx, const syntax::expr::Function& node, Span span, const Expected& expected);
Expr* check(Context& cx, const syntax::expr::FunctionCases& node, Span span, const Expected& expected);
Parameter check_parameter(Context& cx, const syntax::Parameter& parameter, Type* type,
                          Refinement& refinement);
Expr* check(Context& cx, const syntax::expr::Match& node, Span span, const Expected& expected);
Expr* check(Context& cx, const syntax::expr::Try& node, Span span, const Expected& expected);

// applications.cpp
bool has_plain_arguments(const syntax::expr::Apply& call, size_t count);  // With no label and no splat.
Expr* check_argument(Context& cx, syntax::ExprId id, const Expected& expected);
Expr* check(Context& cx, const syntax::expr::Apply& node, Span span, const Expected& expected);
Expr* check(Context& cx, const syntax::expr::Index& node, Span span, const Expected& expected);

// bindings.cpp
void require_general(Context& cx, const std::vector<Type*>& variables, Type* actual, Type* declared,
                     Span span);
BindingGroup bind_group(Context& cx, const syntax::BindingGroup& group, bool is_local,
                        PatternVariables& variables);
Expr* check(Context& cx, const syntax::expr::Let& node, Span span, const Expected& expected);
Expr* check(Context& cx, const syntax::expr::LetOperator& node, Span span, const Expected& expected);

// formats.cpp
Expr* check_format(Context& cx, const std::string& text, Span span);

// values.cpp. Whether it may be generalised, as its result holds no new mutable state.
bool is_value(const Expr& expr);

// recursion.cpp. Throws a Rejection unless each value of the group can be built before the others exist.
void check_recursion(const BindingGroup& group, TypeStore& store);
// Whether a right-hand side gives a block whose size is known before it is built.
bool has_known_size(TypeStore& store, const Expr& value);

}  // namespace miser::typing
