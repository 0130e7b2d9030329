// Orders moves that should all happen at once.
#pragma once

#include <vector>

#include "backend/machine.h"

namespace miser::machine {

struct Move {
  ValueId value;
  Location from;
  Location to;
};

// No two moves may put different values in one place. A cycle is broken through the scratch register.
std::vector<Move> sequence(const std::vector<Move>& moves, Register scratch);

inline Instr move_instruction(Move move, Origin origin) {
  return {{.opcode = Opcode::move, .locations = {move.from, move.to}}, {move.value}, {}, origin};
}

}  // namespace miser::machine
