// `&fun (t)` marks a parameter that its function is done with on return, so it may be given a function that
// captures. It is no part of any type: it belongs to names. frontend/closures/find_captures.h checks their
// uses.
#pragma once

#include "frontend/typing/context.h"

namespace miser::typing {

Type* marked_type(Context& cx, syntax::TypeId mark);  // The `t`.

// Of a named function, and of a `val`. The rules reject a mark that neither of these has taken.
void declare_marks(Context& cx, const syntax::Binding& written, const Binding& binding);
void declare_marks(Context& cx, syntax::TypeId type, Value& value);

// Why the definition cannot have the marks of its declaration, if it cannot.
std::optional<std::string> why_not_marked(const Value& actual, const Value& declared);

}  // namespace miser::typing
