#include "backend/x86_64/instructions.h"

#include "runtime/layout.h"
#include "support/internal_error.h"

namespace miser::machine::x86_64 {
namespace {

bool is_xmm(Location location) { return location.is_register() && type_of(location.reg()) == Type::floating; }

// `as` tries every vector form of `movq` first, and would spend a fifth of its time on that.
std::string_view move_with(Location reg) { return reg.is_register() && !is_xmm(reg) ? "mov" : "movq"; }

std::string displacement(int64_t number) { return number == 0 ? "" : std::to_string(number); }

std::string joined(std::string_view first, std::string_view second) {
  return std::string(first).append(second);
}

}  // namespace

std::string name_of(Register reg, int bytes) {
  static constexpr const char* low_half[] = {"%eax",  "%edi", "%esi", "%edx",  "%ecx",  "%r8d", "%r9d",
                                             "%r10d", "%ebx", "%ebp", "%r12d", "%r13d", "%r11d"};
  static constexpr const char* low_byte[] = {"%al",   "%dil", "%sil", "%dl",   "%cl",   "%r8b", "%r9b",
                                             "%r10b", "%bl",  "%bpl", "%r12b", "%r13b", "%r11b"};
  if (bytes == 8) return std::string(1, '%').append(architecture().register_name(reg));
  return (bytes == 4 ? low_half : low_byte)[number_of(reg)];
}

std::string at_label(std::string_view label) { return joined(label, "(%rip)"); }
std::string immediate(int64_t number) { return '$' + std::to_string(number); }
std::string on_stack(int64_t offset) { return displacement(offset) + "(%rsp)"; }

// ---- Operands ----

std::string InstructionWriter::spell(Location location, ValueId value) {
  int64_t offset = int64_t(location.index) * layout::word_bytes;
  switch (location.kind) {
    case Location::Kind::reg: return name_of(location.reg());
    case Location::Kind::spill: return on_stack(function_.frame.spills + offset);
    case Location::Kind::outgoing: return on_stack(offset);
    case Location::Kind::overflow: return at_label(out_.overflow_word(location.index));
    case Location::Kind::constant: {
      const Constant& constant = function_.constants[value];
      return constant.is_small_integer() ? immediate(constant.number)
                                         : at_label(out_.float_constant(constant.number));
    }
    case Location::Kind::none: break;
  }
  internal_error("an operand has no location");
}

std::string InstructionWriter::address_of(const Constant& constant) const {
  if (constant.kind == Constant::Kind::slot)
    return on_stack(function_.frame.slots[SlotId(constant.id)] + constant.number);
  if (constant.kind == Constant::Kind::code) return at_label(out_.name_of(FunctionId(constant.id)));
  return at_label(out_.name_of(cmm::SymbolId(constant.id), constant.number));
}

std::string InstructionWriter::spell_memory(const Instr& instr) const {
  const Memory& memory = *instr.op.memory;
  size_t place = plain_operand_count(instr);
  std::string text;
  if (memory.has_base) {
    text = displacement(memory.displacement.number) + '(';
    text += name_of(instr.op.locations[place++].reg());
  } else {
    text = address_of(memory.displacement);
    text.pop_back();
  }
  if (memory.scale != 0) text.append(",").append(name_of(instr.op.locations[place].reg()));
  if (memory.scale > 1) text.append(",").append(std::to_string(memory.scale));
  return text + ')';
}

std::string InstructionWriter::operand(const Instr& instr, size_t place) {
  if (place == plain_operand_count(instr)) return spell_memory(instr);
  return spell(instr.op.locations[place], instr.operands[place]);
}

// ---- Moves ----

void InstructionWriter::write_move(ValueId value, Location from, Location to) {
  if (from == to) return;
  if (from.is_constant()) return write_constant(function_.constants[value], to);
  if (from.is_memory() && to.is_memory()) {  // The other scratch register may be breaking a cycle.
    write_move(value, from, float_scratch);
    return write_move(value, float_scratch, to);
  }
  std::string_view name = move_with(is_xmm(from) || to.is_memory() ? from : to);
  out_.put(is_xmm(from) && is_xmm(to) ? "movaps" : name, spell(from, value), spell(to, value));
}

// The flags are never live here, so `xor` can make a zero.
void InstructionWriter::write_constant(const Constant& constant, Location to) {
  std::string target = spell(to, {});
  int64_t number = constant.number;
  bool is_address = constant.kind != Constant::Kind::integer && constant.kind != Constant::Kind::floating;
  if (to.is_memory() && (is_address || number != int32_t(number))) {
    write_constant(constant, scratch);
    out_.put("mov", name_of(scratch), target);
  } else if (is_address) {
    out_.put("leaq", address_of(constant), target);
  } else if (is_xmm(to)) {
    number == 0 ? out_.put("xorps", target, target)
                : out_.put("movsd", at_label(out_.float_constant(number)), target);
  } else if (to.is_register() && number == uint32_t(number)) {
    std::string half = name_of(to.reg(), 4);
    number == 0 ? out_.put("xorl", half, half) : out_.put("movl", immediate(number), half);
  } else {
    out_.put("movq", immediate(number), target);
  }
}

void InstructionWriter::write_store(const Instr& instr) {
  if (instr.op.opcode != Opcode::store_byte) {
    return out_.put(instr.op.opcode == Opcode::add_to_memory ? "addq" : move_with(instr.op.locations[0]),
                    operand(instr, 0), spell_memory(instr));
  }
  Location from = instr.op.locations[0];
  if (from.is_register()) return out_.put("movb", name_of(from.reg(), 1), spell_memory(instr));
  out_.put("movb", immediate(uint8_t(function_.constants[instr.operands[0]].number)), spell_memory(instr));
}

// ---- Arithmetic ----

bool InstructionWriter::write_three_address(const Instr& instr) {
  if (instr.op.memory || instr.operands.size() != 2 || instr.op.locations[1].is_memory()) return false;
  Opcode opcode = instr.op.opcode;
  Register left = instr.op.locations[0].reg();
  Register result = result_location(instr).reg();
  bool has_immediate = instr.op.locations[1].is_constant();
  int64_t number = function_.constants[instr.operands[1]].number;
  std::string first = name_of(left);

  if (opcode == Opcode::mul && has_immediate) {
    out_.put("imulq", immediate(number), first, name_of(result));
  } else if (opcode == Opcode::bit_and && has_immediate && number == 0xff) {
    out_.put("movzbl", name_of(left, 1), name_of(result, 4));
  } else if (opcode == Opcode::bit_and && has_immediate && number >= 0) {
    if (left != result) out_.put("movl", name_of(left, 4), name_of(result, 4));
    out_.put("andl", immediate(number), name_of(result, 4));
  } else if (opcode == Opcode::add && left != result) {
    std::string sum =
        has_immediate ? displacement(number) + '(' + first : '(' + first + ',' + operand(instr, 1);
    out_.put("leaq", sum + ')', name_of(result));
  } else if (opcode == Opcode::shl && has_immediate && number == 1) {
    left == result ? out_.put("addq", first, first)
                   : out_.put("leaq", '(' + first + ',' + first + ')', name_of(result));
  } else {
    return false;
  }
  return true;
}

void InstructionWriter::write_two_address(const Instr& instr) {
  if (write_three_address(instr)) return;
  Location result = result_location(instr);
  write_move(instr.operands[0], instr.op.locations[0], result);
  std::string target = name_of(result.reg());
  std::string name = joined(name_of(architecture(), instr.op.opcode), is_xmm(result) ? "" : "q");
  switch (instr.op.opcode) {
    case Opcode::neg: return out_.put(name, target);
    case Opcode::fneg: return out_.put("xorpd", at_label(out_.float_mask(INT64_MIN)), target);
    case Opcode::fabs: return out_.put("andpd", at_label(out_.float_mask(INT64_MAX)), target);
    case Opcode::fsqrt: return out_.put(name, target, target);
    case Opcode::shl:
    case Opcode::shr:
    case Opcode::sar: {
      int64_t count = function_.constants[instr.operands[1]].number & 63;
      return out_.put(name, instr.op.locations[1].is_constant() ? immediate(count) : "%cl", target);
    }
    default: return out_.put(name, operand(instr, 1), target);
  }
}

// These work on rdx:rax.
void InstructionWriter::write_wide(const Instr& instr) {
  if (instr.op.opcode == Opcode::mul_high) return out_.put("imulq", operand(instr, 1));
  out_.put("cqto");
  out_.put("idivq", operand(instr, 1));
}

// ---- Tests ----

bool InstructionWriter::is_byte_mask(const Instr& instr, size_t place) const {
  if (instr.op.memory || !instr.op.locations[place].is_constant()) return false;
  int64_t mask = function_.constants[instr.operands[place]].number;
  return mask == uint8_t(mask);
}

Condition InstructionWriter::write_test(const Instr& instr) {
  size_t first = instr.op.opcode == Opcode::select ? 2 : 0;
  auto [kind, condition] = instr.op.test;
  std::string left = operand(instr, first);
  std::string right = operand(instr, first + 1);
  Location left_location = instr.op.locations[first];
  if (kind == Test::Kind::floats) {
    out_.put("ucomisd", right, left);
    return condition;
  }
  if (left_location.is_constant()) {
    std::swap(left, right);
    condition = mirrored(condition);
  }
  if (kind == Test::Kind::words && right == "$0" && left_location.is_register()) {
    out_.put("testq", left, left);
  } else if (kind == Test::Kind::mask && left_location.is_register() && is_byte_mask(instr, first + 1)) {
    out_.put("testb", right, name_of(left_location.reg(), 1));
  } else {
    out_.put(kind == Test::Kind::words ? "cmpq" : "testq", right, left);
  }
  return condition;
}

void InstructionWriter::write_set(const Instr& instr) {
  Condition condition = write_test(instr);
  Register result = result_location(instr).reg();
  std::string byte = name_of(result, 1);
  if (condition == Condition::ordered_equal || condition == Condition::unordered_or_unequal) {
    bool is_equal = condition == Condition::ordered_equal;
    out_.put(is_equal ? "sete" : "setne", byte);
    out_.put(is_equal ? "setnp" : "setp", name_of(scratch, 1));
    out_.put(is_equal ? "andb" : "orb", name_of(scratch, 1), byte);
  } else {
    out_.put(joined("set", name_of(condition)), byte);
  }
  out_.put("movzbl", byte, name_of(result, 4));
}

void InstructionWriter::write_cmov(const Instr& instr) {
  Condition condition = write_test(instr);
  Location result = result_location(instr);
  size_t chosen = 0;
  if (result == instr.op.locations[0]) {
    chosen = 1;
    condition = negated(condition);
  }
  write_move(instr.operands[1 - chosen], instr.op.locations[1 - chosen], result);
  out_.put(joined("cmov", name_of(condition)), operand(instr, chosen), name_of(result.reg()));
}

// ---- Pairs of floats ----

void InstructionWriter::write_broadcast(ValueId value, Location from, Location to) {
  write_move(value, from, to);
  out_.put("unpcklpd", spell(to, value), spell(to, value));
}

// An operand in memory would have to be aligned, so it goes through the scratch register.
void InstructionWriter::write_paired(const Instr& instr) {
  const Locations& locations = instr.op.locations;
  Opcode opcode = instr.op.opcode;
  if (opcode == Opcode::move) return write_broadcast(instr.operands[0], locations[0], locations[1]);
  if (opcode == Opcode::fneg || opcode == Opcode::fabs)
    return write_two_address(instr);  // The masks cover both.
  if (opcode == Opcode::store) return out_.put("movupd", operand(instr, 0), spell_memory(instr));
  std::string result = spell(result_location(instr), {});
  if (opcode == Opcode::load) return out_.put("movupd", spell_memory(instr), result);

  std::string second = opcode == Opcode::fsqrt ? result : spell(float_scratch, {});
  if (instr.op.memory) {
    out_.put("movupd", spell_memory(instr), second);
  } else if (opcode != Opcode::fsqrt) {
    locations[1].is_register() ? void(second = operand(instr, 1))
                               : write_broadcast(instr.operands[1], locations[1], float_scratch);
  }
  write_move(instr.operands[0], locations[0], result_location(instr));
  std::string_view scalar = name_of(architecture(), opcode);
  out_.put(joined(scalar.substr(0, scalar.size() - 2), "pd"), second, result);
}

void InstructionWriter::write(const Instr& instr) {
  if (instr.op.is_paired) return write_paired(instr);
  auto result = [&](int bytes = 8) { return name_of(result_location(instr).reg(), bytes); };
  switch (instr.op.opcode) {
    using enum Opcode;
    case move: return write_move(instr.operands[0], instr.op.locations[0], instr.op.locations[1]);
    case copy: return write_move(instr.operands[0], instr.op.locations[0], result_location(instr));
    case load: return out_.put(move_with(result_location(instr)), spell_memory(instr), result());
    case load_byte: return out_.put("movzbl", spell_memory(instr), result(4));
    case address: return out_.put("leaq", spell_memory(instr), result());
    case store:
    case store_pointer:
    case store_byte:
    case add_to_memory: return write_store(instr);
    case mul_high:
    case quotient:
    case remainder: return write_wide(instr);
    case sign_extend32: return out_.put("movslq", name_of(instr.op.locations[0].reg(), 4), result());
    case float_of_word:
      out_.put("xorps", result(), result());  // The conversion would wait for the register's old value.
      return out_.put("cvtsi2sdq", operand(instr, 0), result());
    case word_of_float: return out_.put("cvttsd2si", operand(instr, 0), result());
    case set: return write_set(instr);
    case select: return write_cmov(instr);
    default: return write_two_address(instr);
  }
}

}  // namespace miser::machine::x86_64
