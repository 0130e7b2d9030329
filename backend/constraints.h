// Where each instruction wants its operands and leaves its results. The calling conventions are applied here.
//
// Miser code passes arguments and results alike: in the target's registers for them, and the rest in a global
// area. Nothing is passed on the stack, so every tail call is a jump. A callee saves no register, but its
// callers know which ones it leaves alone.
#pragma once

#include "backend/machine.h"

namespace miser::machine {

struct OperandRule {
  Location fixed;  // If there is none, any register that the instruction does not clobber will do.
  bool may_be_memory = false;     // But only one operand of an instruction can be.
  bool may_be_immediate = false;  // It is a constant that the instruction has room for.
};

struct Constraints {
  absl::InlinedVector<OperandRule, 4> operands;
  Locations results;     // Empty if the result may be in any register that is not clobbered.
  RegisterSet clobbers;  // Includes the registers of fixed operands.
  // The result is written before the later operands are read, so it can share only with the first.
  bool is_two_address = false;

  // The rest is advice.
  bool can_keep_first =
      false;  // Though it has two addresses, another form needs no move, if no operand is in memory.
  bool chooses_in_place =
      false;  // It needs a move unless its result shares with one of the first two operands.
};

Constraints constraints_of(const Program& program, const Function& function, const Instr& instr);

// The registers that a call of an allocated function may change.
RegisterSet clobbers_of(const Program& program, const Function& function);

}  // namespace miser::machine
