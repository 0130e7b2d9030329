// Which `let rec` definitions are allowed.
//
// This is the mode system of Reynaud, Scherer and Yallop, "A practical mode system for recursive definitions"
// (2021): it finds how strongly an expression needs each variable, from the outside in. Where OCaml's own
// layouts force it to look at a value, as in a record of floats, the rule is OCaml's.
#pragma once

#include "frontend/typing/typed_tree.h"

namespace miser::typing {

// Throws a Rejection unless each value of the group can be built before the others exist.
void check_recursion(const BindingGroup& group, TypeStore& store);

}  // namespace miser::typing
