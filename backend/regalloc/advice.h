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

class Advice {
 public:
  Advice(const Program& program, const Function& function, const Loops& loops, const Liveness& liveness);

  // The register that would save a move later: that of a call's argument, or of a parameter that the
  // value flows into. Empty if there is none.
  RegisterSet hint(ValueId value) const;
  // The registers that are clobbered while the value is live.
  RegisterSet hazards(ValueId value) const { return hazards_[value]; }
  // The registers that the block's instructions ask for by name.
  RegisterSet fixed_in(BlockId block) const { return fixed_in_[block]; }
  const LoopDemand& demand(BlockId header) const { return demands_[header]; }

  // From now on the value, and those that flow into it, should be in this register.
  void settle(ValueId value, Register reg) { hints_[value] = {.reg = {reg}}; }

 private:
  struct Hint {
    RegisterSet reg;
    ValueId partner;  // Whose hint to take, if there is no register.
    double weight = 0;
  };
  struct Scan;

  void scan_block(const Program& program, BlockId block, const Liveness& liveness, Scan& scan);
  void note_hints(const Instr& instr, const Constraints& constraints, BlockId block);

  const Function& function_;
  Table<ValueId, Hint> hints_;
  Table<ValueId, RegisterSet> hazards_;
  Table<BlockId, RegisterSet> fixed_in_;
  Table<BlockId, LoopDemand> demands_;
};

}  // namespace miser::machine
