// What the parts of the register allocator share while they work on one function.
#pragma once

#include "backend/regalloc/advice.h"
#include "backend/regalloc/liveness.h"
#include "backend/regalloc/parallel_move.h"
#include "backend/regalloc/register_file.h"

namespace miser::machine {

struct AllocationContext {
  const Program& program;
  Function& function;
  const bool is_recursive;
  const Liveness liveness{program, function, Liveness::Effort::linear};
  const Cfg& cfg = liveness.cfg;
  const Loops& loops = liveness.loops;
  Advice advice = advise(program, function, liveness);
  Table<BlockId, RegisterFile> at_start{cfg.size()};
  Table<BlockId, RegisterFile> at_end{cfg.size()};
  // From the start of the current block. Between blocks, all are `never`.
  Table<ValueId, Distance> next_use{function.types.size(), never};

  bool is_repeated(BlockId block) const { return is_recursive || loops.depth(block) > 0; }
};

// boundaries.cpp: decides what is in the registers when a block starts, and where its parameters are.
void choose_start(AllocationContext& context, BlockId block);
// boundaries.cpp: adds the moves that a block's jump needs to give its target that start.
void connect_jump(AllocationContext& context, BlockId block);

// block.cpp: gives locations to the operands and results of a block's instructions.
void allocate_block(AllocationContext& context, BlockId block);

// stale_pointers.cpp: adds to a parallel move what it takes to erase a value that dies there.
void erase_stale_copies(const AllocationContext& context, const RegisterFile& file, ValueId value,
                        RegisterSet still_used, Moves& moves);

// spills.cpp: replaces a value's stores by a single earlier one, where that runs no more often.
void hoist_spills(AllocationContext& context);
// spills.cpp: lets values that are never live together use one spill slot.
void share_spill_slots(AllocationContext& context);

}  // namespace miser::machine
