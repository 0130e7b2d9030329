// The two kinds of module that exist at run time.
//
// A packed module is a block of its parts: see frontend/typing/modules/packages.h. An abstract type is a
// witness. Before the parts comes one more witness, for comparison, which describes those that OCaml has as a
// tuple. So a polymorphic value is there at one type, and again at the end as a function of descriptors.
//
// A value of a recursive module that may be used before it is defined is in a *cell*, [value, is defined].
// Until then the value is a stub, which raises Undefined_recursive_module if it is still too early when it
// runs.
#pragma once

#include "frontend/elaborate/context.h"

namespace miser::elaborate {

ExprId pack(Context& cx, const std::vector<typing::PackagePart>& parts, TypeId type);
core::pattern::Parts unpacking(Context& cx, const std::vector<typing::PackagePart>& parts, Storage storage);

void run_forward(Context& cx, Bindings& code, const typing::item::Forward& forward, Storage storage);
ExprId forward_value(Context& cx, VariableId cell, TypeId type);

}  // namespace miser::elaborate
