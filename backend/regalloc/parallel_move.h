// Orders moves that should all happen at once.
#pragma once

#include "backend/machine.h"

namespace miser::machine {

struct Move {
  ValueId value;
  Location from;
  Location to;
};
using Moves = absl::InlinedVector<Move, 16>;

// No two moves may put different values in one place. A cycle is broken through the scratch register.
Moves sequence(const Moves& moves, Register scratch);

inline Instr move_instruction(Move move, Origin origin) {
  return {{.opcode = Opcode::move, .locations = {move.from, move.to}}, {move.value}, {}, origin};
}

}  // namespace miser::machine
