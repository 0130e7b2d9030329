// The rules of borrows and owned types that need whole types, and so wait until inference has ended. Those
// about what a use of a variable does (a capture, a move, a partial call) are in frontend/closures/ and
// frontend/lower/.
#pragma once

#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

#include "frontend/typing/typed_tree.h"

namespace miser::typing {

// What inference leaves for the rules.
struct BorrowNotes {
  std::vector<std::pair<Type*, Span>> annotations;
  // How many borrows each parameter's pattern, and each function's body, was known to hold before the body
  // was read.
  std::unordered_map<const void*, size_t> declared;
  std::map<Span, bool> is_mark_placed;  // For each `&fun`, whether it is a parameter's.
};

// Throws a Rejection for the first place in the unit that breaks a rule.
void check_borrow_rules(const Unit& unit, const BorrowNotes& notes, TypeStore& store, const Sources& sources);

}  // namespace miser::typing
