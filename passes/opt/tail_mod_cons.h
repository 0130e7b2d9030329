// Tail recursion modulo cons: makes a tail call of a call whose result only goes into the blocks that the
// function returns.
//
//     map(f, l):  ...  y = f(x);  r = map(f, rest);  return cons(y, r)
//
//     map(f, l):             ...  y = f(x);  c = cons(y, hole);  map.into(f, rest, c);  return c
//     map.into(f, l, last):  ...  y = f(x);  c = cons(y, hole);  last.1 = c;  tail map.into(f, rest, c)
//
// This is destination-passing style (Bour, Clement and Scherer, "Tail modulo cons", 2021). A function gets a
// copy for each kind of hole that it fills. Needs slots to be promoted. A call that returns has allocated
// just what it did before.
#pragma once

#include "ir/mir/mir.h"
#include "ir/remarks.h"
#include "passes/opt/settings.h"

namespace miser::opt {

// Of the functions marked `is_tail_mod_cons`, whose effects lowering has put in the right order.
void pass_destinations(mir::Program& program);

// Of any other that builds a list as `x :: f rest`, with nothing left to do after the call that the call
// could affect. One that never ends must still raise Stack_overflow, so the loop counts its turns.
void build_lists_in_loops(mir::Program& program, Remarks& remarks, const FollowUp& clean_up);

}  // namespace miser::opt
