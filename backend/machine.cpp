#include "backend/machine.h"

namespace miser::machine {

Condition mirrored(Condition condition) {
  switch (condition) {
    case Condition::less: return Condition::greater;
    case Condition::greater: return Condition::less;
    case Condition::less_equal: return Condition::greater_equal;
    case Condition::greater_equal: return Condition::less_equal;
    case Condition::below: return Condition::above;
    case Condition::above: return Condition::below;
    case Condition::below_equal: return Condition::above_equal;
    case Condition::above_equal: return Condition::below_equal;
    default: return condition;
  }
}

bool is_commutative(Opcode opcode) {
  using enum Opcode;
  return opcode == add || opcode == mul || opcode == bit_and || opcode == bit_or || opcode == bit_xor ||
         opcode == fadd || opcode == fmul;
}

}  // namespace miser::machine
