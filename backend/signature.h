// What each instruction is called, and what it takes and gives.
#pragma once

#include <string>

#include "backend/machine.h"

namespace miser::machine {

std::string_view name_of(const Architecture& architecture, Opcode opcode);
std::string mnemonic_of(const Architecture& architecture, const Op& op);  // With its test, after a dot.

// Why no such instruction exists, or nothing.
std::string signature_problem(const Architecture& architecture, const Function& function, const Instr& instr);

bool is_access(const Architecture& architecture, Opcode opcode);  // A load or a store, of any kind.

// False for the address of a slot that the function lacks.
inline bool exists(const Constant& constant, const Function& function) {
  return constant.kind != Constant::Kind::slot || constant.id < function.slot_words.size();
}

// Whether an allocated instruction can work on two floats side by side: see layout/pairs.cpp.
bool can_be_paired(const Instr& instr);

// Whether an address can be relative to this constant, with no register for it.
bool can_anchor(const Constant& constant, bool is_indexed);

}  // namespace miser::machine
