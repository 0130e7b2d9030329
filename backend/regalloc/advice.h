// What the allocator should know about code that it has not reached yet. Bad advice costs only speed.
#pragma once

#include <array>

#include "backend/constraints.h"
#include "backend/regalloc/liveness.h"

namespace miser::machine {

// What the busy paths of a loop do to the registers.
struct LoopDemand {
  RegisterSet clobbers;
  std::array<int, 2> pressure{};  // The most values of each Type that are live at once.
};

struct Advice {
  struct Hint {
    RegisterSet reg;
    ValueId partner;  // Whose hint to take, if there is no register.
    double weight = 0;
  };
  Table<ValueId, Hint> hints;
  Table<ValueId, RegisterSet> hazards;   // The registers that are clobbered while the value is live.
  Table<BlockId, RegisterSet> fixed_in;  // Those that the block's instructions ask for by name.
  Table<BlockId, LoopDemand> demands;    // By header.

  // The register that would save a move later: that of a call's argument, or of a parameter that the
  // value flows into. Empty if there is none.
  RegisterSet hint(ValueId value) const;
  // From now on the value, and those that flow into it, should be in this register.
  void settle(ValueId value, Register reg) { hints[value] = {.reg = {reg}}; }
};

Advice advise(const Program& program, const Function& function, const Liveness& liveness);

}  // namespace miser::machine
