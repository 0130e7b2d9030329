#include "backend/aarch64/instructions.h"

#include <bit>

#include "runtime/layout.h"

namespace miser::machine::aarch64 {
namespace {

// The only constant that stands for a register is zero.
std::string spell(Location location) {
  return location.is_constant() ? "xzr" : architecture().name_of(location);
}

// Another view of a register: `w` for its low half, and `q` or `v` for both lanes of a float's.
std::string viewed(char view, std::string reg) {
  reg[0] = view;
  return reg;
}

// All the operands, after the result.
std::string in_order(const Instr& instr, std::string (*write)(Location) = spell) {
  std::string text = write(result_location(instr));
  for (size_t place = 0; place < instr.operands.size(); ++place)
    text.append(", ").append(write(instr.op.locations[place]));
  return text;
}

std::string lanes(Location location) { return viewed('v', spell(location)) + ".2d"; }

}  // namespace

// ---- Operands ----

std::string InstructionWriter::reg(const Instr& instr, size_t place) {
  return spell(instr.op.locations[place]);
}

Pointer InstructionWriter::pointer_to(const Constant& constant) const {
  if (constant.kind == Constant::Kind::slot)
    return {"sp", function_.frame.slots[SlotId(constant.id)] + constant.number};
  if (constant.kind == Constant::Kind::code) return at_symbol(out_.name_of(FunctionId(constant.id)));
  return at_symbol(out_.name_of(cmm::SymbolId(constant.id), constant.number), constant.number);
}

Pointer InstructionWriter::pointer_to(Location location) {
  if (location.kind == Location::Kind::overflow) return at_symbol(out_.overflow_word(location.index));
  int64_t start = location.kind == Location::Kind::spill ? function_.frame.spills : 0;
  return {"sp", start + int64_t(location.index) * layout::word_bytes};
}

Pointer InstructionWriter::pointer_of(const Instr& instr) const {
  const Memory& memory = *instr.op.memory;
  size_t place = plain_operand_count(instr);
  Pointer pointer = memory.has_base ? Pointer{reg(instr, place++), memory.displacement.number}
                                    : pointer_to(memory.displacement);
  if (memory.scale != 0) {
    pointer.index = reg(instr, place);
    pointer.shift = std::countr_zero(memory.scale);
  }
  return pointer;
}

// ---- Moves ----

void InstructionWriter::write_move(ValueId value, Location from, Location to) {
  if (from == to) return;
  if (from.is_constant()) return write_constant(function_.constants[value], to);
  if (from.is_memory()) as_.load(to.is_memory() ? "x17" : spell(to), pointer_to(from));
  if (to.is_memory()) as_.store(from.is_memory() ? "x17" : spell(from), pointer_to(to));
  if (from.is_memory() || to.is_memory()) return;
  if (type_of(from.reg()) != type_of(to.reg())) return out_.put("fmov", spell(to), spell(from));
  if (type_of(to.reg()) == Type::word) return out_.put("mov", spell(to), spell(from));
  as_.put("mov", "{}.16b, {}.16b", viewed('v', spell(to)), viewed('v', spell(from)));
}

void InstructionWriter::write_constant(const Constant& constant, Location to) {
  bool is_address = constant.kind != Constant::Kind::integer && constant.kind != Constant::Kind::floating;
  std::string target = to.is_register() ? spell(to) : scratch;
  if (is_address) {
    as_.move_address(target, pointer_to(constant));
  } else if (to.is_register() && type_of(to.reg()) == Type::floating) {
    as_.move_float(target, constant.number);
  } else if (to.is_memory() && constant.number == 0) {
    target = "xzr";
  } else {
    as_.move_number(target, constant.number);
  }
  if (to.is_memory()) as_.store(target, pointer_to(to));
}

void InstructionWriter::write_increment(const Pointer& pointer, std::string_view amount, int64_t number) {
  std::string word = as_.reach(pointer, layout::word_bytes);
  out_.put("ldr", "x17", word);
  amount.empty() ? as_.add_number("x17", "x17", number) : out_.put("add", "x17", "x17", amount);
  out_.put("str", "x17", word);
}

// ---- Arithmetic ----

void InstructionWriter::write_with_immediate(const Instr& instr) {
  Opcode opcode = instr.op.opcode;
  int64_t second = number(instr, 1);
  if (opcode == Opcode::add || opcode == Opcode::sub)
    return as_.add_number(reg(instr, 2), reg(instr, 0), opcode == Opcode::add ? second : -second);
  bool is_shift = opcode == Opcode::shl || opcode == Opcode::shr || opcode == Opcode::sar;
  as_.put(instruction_for(opcode), "{}, {}, #{}", reg(instr, 2), reg(instr, 0),
          is_shift ? second & 63 : second);
}

void InstructionWriter::write_own(const Instr& instr) {
  Opcode opcode = instr.op.opcode;
  if (std::optional<Shifted> shifted = as_shifted(opcode)) {
    as_.put(instruction_for(shifted->operation), "{}, {}, {}, {} #{}", reg(instr, 3), reg(instr, 0),
            reg(instr, 1), instruction_for(shifted->shift), number(instr, 2));
  } else if (opcode == ubfx) {
    as_.put("ubfx", "{}, {}, #{}, #{}", reg(instr, 3), reg(instr, 0), number(instr, 1), number(instr, 2));
  } else if (opcode == stp) {  // The assembler joins them, where the address allows.
    Pointer field = pointer_of(instr);
    as_.store(reg(instr, 0), field);
    field.offset += layout::word_bytes;
    if (!field.symbol.empty()) field.symbol += "+8";
    as_.store(reg(instr, 1), field);
  } else {
    out_.put(instruction_for(opcode), in_order(instr));
  }
}

// Cmm gives the least word for a float that is out of range, or a NaN. The machine gives the nearest word, or
// 0. No float is the greatest word, so a NaN, or a result that overflows when 1 is added, needs replacing.
void InstructionWriter::write_word_of_float(const Instr& instr) {
  out_.put("fcvtzs", in_order(instr));
  as_.put("fcmp", "{0}, {0}", reg(instr, 0));
  as_.put("ccmn", "{}, #1, #1, vc", reg(instr, 1));
  as_.move_number("x16", INT64_MIN);
  as_.put("csel", "{0}, {0}, x16, vc", reg(instr, 1));
}

void InstructionWriter::write_test(const Instr& instr) {
  size_t last = instr.operands.size() - 1;
  Test::Kind kind = instr.op.test.kind;
  std::string left = reg(instr, last - 1);
  std::string_view name = kind == Test::Kind::words ? "cmp" : kind == Test::Kind::mask ? "tst" : "fcmp";
  if (instr.op.locations[last].is_register()) return out_.put(name, left, reg(instr, last));
  int64_t right = number(instr, last);
  if (kind == Test::Kind::floats) return out_.put(name, left, "#0.0");
  if (kind == Test::Kind::words && right < 0) return as_.put("cmn", "{}, #{}", left, -right);
  as_.put(name, "{}, #{}", left, right);
}

void InstructionWriter::write_paired(const Instr& instr) {
  const Locations& locations = instr.op.locations;
  switch (instr.op.opcode) {
    case Opcode::move:
      write_move(instr.operands[0], locations[0], locations[1]);
      return as_.put("dup", "{}, {}.d[0]", lanes(locations[1]), viewed('v', reg(instr, 1)));
    case Opcode::load: return as_.load(viewed('q', spell(result_location(instr))), pointer_of(instr));
    case Opcode::store: return as_.store(viewed('q', reg(instr, 0)), pointer_of(instr));
    default: return out_.put(instruction_for(instr.op.opcode), in_order(instr, lanes));
  }
}

void InstructionWriter::write(const Instr& instr) {
  const Locations& locations = instr.op.locations;
  if (instr.op.is_paired) return write_paired(instr);
  if (is_own(instr.op.opcode)) return write_own(instr);
  if (has_test(instr)) write_test(instr);
  std::string result = instr.results.empty() ? "" : spell(result_location(instr));
  switch (instr.op.opcode) {
    using enum Opcode;
    case move:
    case copy: return write_move(instr.operands[0], locations[0], locations[1]);
    case load: return as_.load(result, pointer_of(instr));
    case load_byte: return as_.load(viewed('w', result), pointer_of(instr));
    case address: return as_.move_address(result, pointer_of(instr));
    case store:
    case store_pointer: return as_.store(reg(instr, 0), pointer_of(instr));
    case store_byte: return as_.store(viewed('w', reg(instr, 0)), pointer_of(instr));
    case add_to_memory:
      return write_increment(pointer_of(instr), locations[0].is_register() ? reg(instr, 0) : "",
                             number(instr, 0));
    case remainder:
      out_.put("sdiv", "x16", reg(instr, 0), reg(instr, 1));
      return as_.put("msub", "{}, x16, {}, {}", result, reg(instr, 1), reg(instr, 0));
    case sign_extend32: return out_.put("sxtw", result, viewed('w', reg(instr, 0)));
    case word_of_float: return write_word_of_float(instr);
    case set: return out_.put("cset", result, condition_code(instr.op.test));
    case select:
      return as_.put("csel", "{}, {}, {}, {}", result, reg(instr, 0), reg(instr, 1),
                     condition_code(instr.op.test));
    default:
      if (locations[1].is_constant()) return write_with_immediate(instr);
      return out_.put(instruction_for(instr.op.opcode), in_order(instr));
  }
}

}  // namespace miser::machine::aarch64
