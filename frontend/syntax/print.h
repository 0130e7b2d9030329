// Prints a tree as source in which every compound phrase has parentheses, to show how it was parsed.
//
//     let f x = -x + 1 :: []    =>    let f = (fun x -> ((( + ) (( ~- ) x) 1) :: []))
//
// The text parses back to the same tree, spans aside.
#pragma once

#include <string>

#include "frontend/syntax/tree.h"

namespace miser::syntax {

std::string print(const Tree& tree);  // One top-level item a line.
std::string print(const Constant& constant);
std::string print_name(std::string_view name);  // An operator is in parentheses.

}  // namespace miser::syntax
