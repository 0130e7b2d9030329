// A function of the library is checked when it is first named, as a program uses few of them. So the modules
// that only the others name are not even read.
//
// Until then a Value with no type holds its place, and a look-up gives forced() of that. The definition of a
// function has no effect and no weak variable, so it may be checked at any time, in the scope that it had.
#pragma once

#include "frontend/typing/modules/structures.h"

namespace miser::typing {

// False unless the item is a `let` of such functions, and outside any functor or expression.
bool postpone(Context& cx, const syntax::Item& item, ModuleBuilder& builder);

}  // namespace miser::typing
