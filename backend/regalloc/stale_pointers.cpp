// Erases the copies that a function keeps of a pointer when it hands the pointer over for good.
//
// The collector is conservative, so it takes a dead spill slot or register for a root. If the head of a
// stream is passed to a consumer, or into a loop, such a copy would keep alive all that the consumer has gone
// past. That matters only before long work, so code that is itself in a loop or a recursion is spared this.
#include "backend/regalloc/context.h"

namespace miser::machine {

void erase_stale_copies(const AllocationContext& context, const RegisterFile& file, ValueId value,
                        RegisterSet still_used, Moves& moves) {
  const Function& function = context.function;
  if (function.types[value] != Type::word || function.is_constant(value) || context.liveness.is_far(value))
    return;
  Location location = file.find(value);
  if (location && !still_used.has(location.reg()))
    moves.push_back({function.zero, constant_location, location});
  if (!location || file.is_saved(location.reg()))
    moves.push_back({function.zero, constant_location, spill_slot_of(value)});
}

}  // namespace miser::machine
