// Spells operands, and writes the instructions that neither transfer control nor touch the frame's shape.
#pragma once

#include <string>

#include "backend/emit/writer.h"
#include "backend/signature.h"
#include "backend/x86_64/x86_64.h"

namespace miser::machine::x86_64 {

inline constexpr Register scratch = r11;
inline constexpr Register float_scratch = xmm(15);

void write_instruction(Writer& out, const Instr& instr);

// Sets the flags for an instruction's test, and gives the condition to ask of them.
Condition write_test(Writer& out, const Instr& instr);

// The memory operand comes after the plain ones.
std::string operand(Writer& out, const Instr& instr, size_t place);

using machine::name_of;
std::string name_of(Register reg, int bytes = 8);  // "%rax", "%eax" or "%al".
std::string immediate(int64_t number);
std::string on_stack(int64_t offset);
std::string at_label(std::string_view label);

}  // namespace miser::machine::x86_64
