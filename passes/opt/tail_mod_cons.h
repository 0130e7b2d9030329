// Tail recursion modulo cons: makes a tail call of a call whose result only goes into the blocks that the
// function returns.
//
//     map(f, l):  ...  y = f(x);  r = map(f, rest);  return cons(y, r)
//
//     map(f, l):             ...  y = f(x);  c = cons(y, hole);  map.into(f, rest, c);  return c
//     map.into(f, l, last):  ...  y = f(x);  c = cons(y, hole);  last.1 = c;  tail map.into(f, rest, c)
//
// This is destination-passing style (Bour, Clement and Scherer, "Tail modulo cons", 2021). A function gets a
// copy for each kind of hole that it fills. Only those marked `is_tail_mod_cons` are changed: lowering has
// put their effects in the right order. Needs slots to be promoted. It allocates just what was allocated
// before.
#pragma once

#include "ir/mir/mir.h"

namespace miser::opt {

void pass_destinations(mir::Program& program);

}  // namespace miser::opt
