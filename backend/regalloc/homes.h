// The simplest interface for a register allocator: it gives each value one *home* for its whole life, a
// register or a spill slot, and this adds all the moves. Graph colouring uses it, and so do outside passes.
//
// The homes are right if values that are live at once have different ones, and a value that is live across an
// instruction is in no register that the instruction destroys. The register checker refuses the code
// otherwise.
#pragma once

#include <optional>

#include "backend/constraints.h"

namespace miser::machine {

using Homes = Table<ValueId, Location>;  // A constant needs none, nor does a value that is never used.

RegisterSet destroyed_by(const Instr& instr, const Constraints& constraints, const Target& target);

// The operands that must first be brought into some register. One that has no home yet is taken to be in one.
Values operands_to_load(const Function& function, const Instr& instr, const Constraints& constraints,
                        const Homes& homes);

// colouring.cpp
Homes find_homes_by_colouring(const Program& program, const Function& function);

// A value that has no home, or one that it cannot use.
std::optional<Fault> find_fault_in_homes(const Program& program, const Function& function,
                                         const Homes& homes);

// Where no register is free for an operand or a result, it borrows one, and saves what that holds.
void move_into_homes(const Program& program, Function& function, Homes homes);

}  // namespace miser::machine
