// What each instruction of the target takes and gives.
#pragma once

#include <string>

#include "backend/machine.h"

namespace miser::machine {

// Why no such instruction exists, or nothing.
std::string signature_problem(const Function& function, const Instr& instr);

// False for the address of a slot that the function lacks.
inline bool exists(const Constant& constant, const Function& function) {
  return constant.kind != Constant::Kind::slot || constant.id < function.slot_words.size();
}

// Whether an address can be relative to this constant, with no register for it.
bool can_anchor(const Constant& constant, bool is_indexed);

}  // namespace miser::machine
