// Messages for types that do not unify, with a guess at what the user meant.
#pragma once

#include "frontend/typing/context.h"

namespace miser::typing {

Rejection expression_mismatch(const Context& cx, const Expr& actual, const Expected& expected, Clash clash);
Rejection pattern_mismatch(const Context& cx, Span span, Type* actual, Type* expected, Clash clash);
// `function` was given `accepted` arguments, and then `extra`.
Rejection too_many_arguments(const Context& cx, const Expr& function, Span call, size_t accepted,
                             size_t given, Span previous, Span extra);

}  // namespace miser::typing
