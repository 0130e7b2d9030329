// Match compilation (Maranget, 2008): replaces each Match with loads of the value's parts, and Switches on
// them.
//
//     match l with                   switch l
//     | x :: _ when x > 0 -> x   =>  | :: -> let x = field 0 l in if x > 0 then x else jump other
//     | _ -> 0                       | [] -> jump other
//                                    join other = 0
//
// decision_tree.h chooses the tests. A part is loaded when it is first wanted, and along one path only once,
// so what a test has shown of it stays true even if a guard mutates the value. An arm is never copied: one
// that several leaves lead to becomes a join point. Needs nothing, and leaves no Match and no pattern.
#pragma once

#include "frontend/budget.h"
#include "ir/core/core.h"

namespace miser::matching {

void compile_matches(core::Program& program, Budget& budget);  // Throws TooLarge.

}  // namespace miser::matching
