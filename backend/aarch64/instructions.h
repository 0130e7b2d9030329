// Spells operands, and writes the instructions that neither transfer control nor touch the frame's shape.
#pragma once

#include <string>

#include "backend/aarch64/aarch64.h"
#include "backend/aarch64/assembler.h"

namespace miser::machine::aarch64 {

inline constexpr char scratch[] = "x15";

void write_instruction(Assembler& as, const Instr& instr);
void write_test(Assembler& as, const Instr& instr);  // Sets the flags.
// By a register, or else by the number.
void write_increment(Assembler& as, const Pointer& pointer, std::string_view amount, int64_t number = 0);

std::string reg(const Instr& instr, size_t place);  // Of an operand, or after those of a result.
Pointer pointer_of(Assembler& as, const Instr& instr);

}  // namespace miser::machine::aarch64
