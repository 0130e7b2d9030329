// Spells operands, and writes the instructions that neither transfer control nor touch the frame's shape.
#pragma once

#include <string>

#include "backend/emit/writer.h"
#include "backend/signature.h"
#include "backend/x86_64/x86_64.h"

namespace miser::machine::x86_64 {

inline constexpr Register scratch = r11;
inline constexpr Register float_scratch = xmm(15);

class InstructionWriter {
 public:
  InstructionWriter(Writer& out, const Function& function) : out_(out), function_(function) {}

  void write(const Instr& instr);

  // Sets the flags for an instruction's test, and gives the condition to ask of them.
  Condition write_test(const Instr& instr);

  std::string operand(const Instr& instr, size_t place);  // The memory operand comes after the plain ones.

 private:
  std::string spell(Location location, ValueId value);
  std::string spell_memory(const Instr& instr) const;
  std::string address_of(const Constant& constant) const;
  bool is_byte_mask(const Instr& instr, size_t place) const;

  void write_move(ValueId value, Location from, Location to);
  void write_constant(const Constant& constant, Location to);
  void write_store(const Instr& instr);
  void write_two_address(const Instr& instr);
  bool write_three_address(const Instr& instr);
  void write_wide(const Instr& instr);
  void write_set(const Instr& instr);
  void write_cmov(const Instr& instr);
  void write_broadcast(ValueId value, Location from, Location to);
  void write_paired(const Instr& instr);

  Writer& out_;
  const Function& function_;
};

using machine::name_of;
std::string name_of(Register reg, int bytes = 8);  // "%rax", "%eax" or "%al".
std::string immediate(int64_t number);
std::string on_stack(int64_t offset);
std::string at_label(std::string_view label);

}  // namespace miser::machine::x86_64
