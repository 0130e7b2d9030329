// Finds the order in which a `[@tail_mod_cons]` function evaluates the operands of its constructors.
//
// The operand that holds the recursive call has to come last, so that passes/opt/tail_mod_cons.h can make
// that a tail call. ocamlopt evaluates the others from right to left in the first call, and from left to
// right in the later ones, which run under a constructor. So the function is elaborated twice, once for each.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "frontend/elaborate/names.h"

namespace miser::elaborate {

enum class Turn { first, later };

struct TailModConsPlan {
  std::unordered_map<const Expr*, Exprs> orders;  // The operands of a constructor, if not right to left.
  std::unordered_set<const Expr*> later_calls;    // The heads of the calls that go to a later version.
};

bool is_tail_mod_cons(const typing::Binding& function);

struct Context;
TailModConsPlan plan_tail_mod_cons(Context& cx, const Expr& body, Turn turn);

}  // namespace miser::elaborate
