#include "backend/machine.h"

#include <iterator>

namespace miser::machine {

Condition mirrored(Condition condition) {
  switch (condition) {
    case Condition::l: return Condition::g;
    case Condition::g: return Condition::l;
    case Condition::le: return Condition::ge;
    case Condition::ge: return Condition::le;
    case Condition::b: return Condition::a;
    case Condition::a: return Condition::b;
    case Condition::be: return Condition::ae;
    case Condition::ae: return Condition::be;
    default: return condition;
  }
}

std::string_view name_of(Condition condition) {
  static constexpr std::string_view names[] = {"e", "ne", "l",  "ge", "le",        "g",
                                               "b", "ae", "be", "a",  "ordered_e", "unordered_or_ne"};
  return names[size_t(condition)];
}

std::string_view name_of(Opcode opcode) {
  static constexpr std::string_view names[] = {
      "receive",    "copy",          "load",      "load_byte", "lea",      "store",    "store_pointer",
      "store_byte", "add_to_memory", "add",       "sub",       "imul",     "and",      "or",
      "xor",        "shl",           "shr",       "sar",       "mul_high", "quotient", "remainder",
      "addsd",      "subsd",         "mulsd",     "divsd",     "neg",      "movslq",   "fneg",
      "fabs",       "sqrtsd",        "cvtsi2sd",  "cvttsd2si", "set",      "cmov",     "allocate",
      "trace",      "call",          "move",      "enter",     "leave",    "jump",     "branch",
      "jump_table", "invoke",        "tail_call", "ret",       "raise",    "trap"};
  static_assert(std::size(names) == size_t(Opcode::trap) + 1);
  return names[size_t(opcode)];
}

std::string mnemonic_of(const Op& op) {
  static constexpr std::string_view kinds[] = {".cmp.", ".test.", ".ucomisd."};
  std::string name(name_of(op.opcode));
  if (has_test({{op.opcode}})) name.append(kinds[size_t(op.test.kind)]).append(name_of(op.test.condition));
  return name;
}

bool is_commutative(Opcode opcode) {
  using enum Opcode;
  return opcode == add || opcode == imul || opcode == bit_and || opcode == bit_or || opcode == bit_xor ||
         opcode == addsd || opcode == mulsd;
}

}  // namespace miser::machine
