// The registers, conventions and operations of AArch64. An instruction takes any registers, so all that it
// can ask for is a constant in place.
#include <fmt/core.h>

#include <algorithm>

#include "backend/aarch64/aarch64.h"
#include "backend/aarch64/immediates.h"
#include "backend/signature.h"

namespace miser::machine::aarch64 {
namespace {

std::vector<Operation> own_operations() {
  std::vector<Operation> all;
  for (Opcode operation : shifting_operations) {
    for (Opcode shift : shifts)
      all.push_back({fmt::format("{}.{}", instruction_for(operation), instruction_for(shift)), "www", "w"});
  }
  all.insert(all.end(),
             {{"madd", "www", "w"}, {"msub", "www", "w"}, {"ubfx", "www", "w"}, {"stp", "**m", ""}});
  return all;
}

bool is_between(const Constant& constant, int64_t least, int64_t most) {
  return constant.kind == Constant::Kind::integer && constant.number >= least && constant.number <= most;
}

std::string name_of_test(Test test) {
  static constexpr std::string_view kinds[] = {"cmp", "tst", "fcmp"};
  return condition_code(test).empty() ? ""
                                      : fmt::format("{}.{}", kinds[size_t(test.kind)], condition_code(test));
}

const char* problem_with(const Function& function, const Instr& instr) {
  auto constant = [&](size_t place) { return function.constants[instr.operands[place]]; };
  if (as_shifted(instr.op.opcode) && !is_between(constant(2), 0, 63))
    return "it shifts by a constant from 0 to 63";
  if (instr.op.opcode == ubfx &&
      !(is_between(constant(1), 0, 63) && is_between(constant(2), 1, 64 - constant(1).number)))
    return "its field is two constants, and lies within the word";
  return nullptr;
}

void constrain(Constraints& constraints, const Function& function, const Instr& instr) {
  auto constant = [&](size_t place) { return function.constants[instr.operands[place]]; };
  auto allow_as_in = [&](Opcode opcode, size_t place) {
    constraints.operands[place].may_be_immediate = takes_immediate(opcode, constant(place));
  };
  auto allow_zero = [&](size_t place, Constant::Kind kind = Constant::Kind::integer) {
    constraints.operands[place].may_be_immediate = constant(place) == Constant{kind};
  };
  Opcode opcode = instr.op.opcode;
  if (has_test(instr)) {
    size_t last = instr.operands.size() - 1;
    switch (instr.op.test.kind) {
      case Test::Kind::words: allow_as_in(Opcode::sub, last); break;
      case Test::Kind::mask: allow_as_in(Opcode::bit_and, last); break;
      case Test::Kind::floats: allow_zero(last, Constant::Kind::floating); break;
    }
  }
  if (opcode == Opcode::select || opcode == stp) {
    allow_zero(0);
    allow_zero(1);
  } else if (opcode == Opcode::store || opcode == Opcode::store_byte) {
    allow_zero(0);
  } else if (opcode == Opcode::add_to_memory) {
    allow_as_in(Opcode::add, 0);
  } else if (as_shifted(opcode) || opcode == ubfx) {
    constraints.operands[1].may_be_immediate = opcode == ubfx;
    constraints.operands[2].may_be_immediate = true;
  } else if (!has_test(instr) && instr.operands.size() == 2) {
    allow_as_in(opcode, 1);
  }
}

// Of the others, x16 and x17 serve inside one instruction's expansion, as a linker's veneer may change them
// at any call. x27 points to the innermost handler record, and x28 to the Heap. x18 and x29 are left alone.
Description describe() {
  constexpr Register x0{0}, x7{7}, x14{14}, x19{15}, x26{22};
  auto floats = [](size_t first, size_t last) {
    return RegisterSet::range(float_register(first), float_register(last));
  };
  return {
      .name = "aarch64",
      .word_registers = {"x0",  "x1",  "x2",  "x3",  "x4",  "x5",  "x6",  "x7",  "x8",  "x9",  "x10", "x11",
                         "x12", "x13", "x14", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x15"},
      .float_registers = {"d0",  "d1",  "d2",  "d3",  "d4",  "d5",  "d6",  "d7",  "d8",  "d9",  "d10",
                          "d11", "d12", "d13", "d14", "d15", "d16", "d17", "d18", "d19", "d20", "d21",
                          "d22", "d23", "d24", "d25", "d26", "d27", "d28", "d29", "d30", "d31"},
      .miser_arguments = RegisterSet::range(x0, x14) | floats(0, 30),
      .c_arguments = RegisterSet::range(x0, x7) | floats(0, 7),
      .preserved_by_c = RegisterSet::range(x19, x26) | floats(8, 15),
      .indirect_callee = x26,
      .handler_alignment = 16,   // Raising makes it the stack pointer.
      .words_for_calling_c = 1,  // A copy of the return address, for backtraces.
      .own_operations = own_operations(),
      .name_of_test = name_of_test,
      .problem_with = problem_with,
      .constrain = constrain,
      .make_tiler = make_tiler,
      .emit_function = emit_function,
  };
}

}  // namespace

const Architecture& architecture() {
  static const Architecture machine(describe());
  return machine;
}

std::optional<Opcode> opcode_of(Shifted shifted) {
  size_t row = std::ranges::find(shifting_operations, shifted.operation) - shifting_operations.begin();
  size_t column = std::ranges::find(shifts, shifted.shift) - shifts.begin();
  if (row == shifting_operations.size()) return std::nullopt;
  return own_opcode(row * shifts.size() + column);
}

std::optional<Shifted> as_shifted(Opcode opcode) {
  if (!is_own(opcode) || own_number(opcode) >= shifted_count) return std::nullopt;
  return Shifted{shifting_operations[own_number(opcode) / shifts.size()],
                 shifts[own_number(opcode) % shifts.size()]};
}

std::string_view instruction_for(Opcode opcode) {
  switch (opcode) {
    using enum Opcode;
    case add: return "add";
    case sub: return "sub";
    case bit_and: return "and";
    case bit_or: return "orr";
    case bit_xor: return "eor";
    case shl: return "lsl";
    case shr: return "lsr";
    case sar: return "asr";
    case mul_high: return "smulh";
    case quotient: return "sdiv";
    case float_of_word: return "scvtf";
    default: return machine::name_of(architecture(), opcode);
  }
}

// After `fcmp`, a NaN makes `gt`, `ge` and `eq` false.
std::string_view condition_code(Test test) {
  static constexpr std::string_view codes[][size_t(Condition::unordered_or_unequal) + 1] = {
      {"eq", "ne", "lt", "ge", "le", "gt", "lo", "hs", "ls", "hi"},
      {"eq", "ne"},
      {"", "", "", "", "", "", "lt", "ge", "le", "gt", "eq", "ne"}};
  return codes[size_t(test.kind)][size_t(test.condition)];
}

}  // namespace miser::machine::aarch64
