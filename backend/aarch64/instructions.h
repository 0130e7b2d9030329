// Spells operands, and writes the instructions that neither transfer control nor touch the frame's shape.
#pragma once

#include <string>

#include "backend/aarch64/aarch64.h"
#include "backend/aarch64/assembler.h"

namespace miser::machine::aarch64 {

inline constexpr char scratch[] = "x15";

class InstructionWriter {
 public:
  InstructionWriter(Writer& out, Assembler& assembler, const Function& function)
      : out_(out), as_(assembler), function_(function) {}

  void write(const Instr& instr);
  void write_test(const Instr& instr);  // Sets the flags.
  void write_increment(const Pointer& pointer, std::string_view amount,
                       int64_t number = 0);  // A register, or else the number.

  static std::string reg(const Instr& instr, size_t place);  // Of an operand, or after those of a result.
  Pointer pointer_of(const Instr& instr) const;

 private:
  int64_t number(const Instr& instr, size_t place) const {
    return function_.constants[instr.operands[place]].number;
  }
  Pointer pointer_to(const Constant& constant) const;
  Pointer pointer_to(Location location);

  void write_move(ValueId value, Location from, Location to);
  void write_constant(const Constant& constant, Location to);
  void write_with_immediate(const Instr& instr);
  void write_own(const Instr& instr);
  void write_word_of_float(const Instr& instr);
  void write_paired(const Instr& instr);

  Writer& out_;
  Assembler& as_;
  const Function& function_;
};

}  // namespace miser::machine::aarch64
