// Orders moves that should all happen at once.
#pragma once

#include "backend/architecture.h"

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

inline void insert_moves(std::vector<Instr>& instrs, size_t place, const Moves& parallel,
                         const Architecture& architecture, Origin origin) {
  for (Move move : sequence(parallel, architecture.scratch))
    instrs.insert(instrs.begin() + ptrdiff_t(place++), move_instruction(move, origin));
}

}  // namespace miser::machine
