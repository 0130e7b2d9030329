// Environments as text: `cur -> MB l4 s; A1{MB l0, ML l1}; _ -> MB l1 {Cons.1: ML l3}`.
#pragma once

#include <string>

#include "passes/borrow/environment.h"

namespace miser::borrow {

std::string to_string(const Value& value);
std::string to_string(const Items& items);
std::string to_string(const Entry& entry);
std::string to_string(const Environment& environment, const llbc::Function& function);

// As in the source. The caller, who lends the parameters of the region `'r`, is `in'r`.
std::string name_of(VariableId id, const llbc::Function& function);

}  // namespace miser::borrow
