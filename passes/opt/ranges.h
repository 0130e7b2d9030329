// Proves inequalities between ints, on demand, from the branches above a block, from how values were
// computed, and from loop counters. It follows Bodik, Gupta and Sarkar's "ABCD" (2000), with a bounded
// search.
//
// Ints wrap, so a rule about `x + c` first shows that the sum does not. Facts are about true integers.
#pragma once

#include "ir/dominators.h"
#include "ir/edit.h"
#include "passes/opt/known_values.h"

namespace miser::opt {

class Ranges {
 public:
  Ranges(const mir::Function& function, const KnownValues& known, const Cfg& cfg,
         const Dominators& dominators);

  // These hold in the given block.
  bool is_at_least(ValueId value, int64_t bound, BlockId block);
  bool is_index_into(ValueId value, ValueId length, BlockId block);

  // For the rest of `scope`, and the blocks that it dominates.
  void note_index(ValueId value, ValueId length, BlockId scope);

 private:
  // value <= other + offset, or value >= other + offset. With no `other`, the offset stands alone.
  struct Bound {
    BlockId scope;
    ValueId other;
    int64_t offset;
  };
  using Bounds = Table<ValueId, std::vector<Bound>>;

  void note_branch(const mir::Block& from, size_t edge);
  void note_order(ValueId low, ValueId high, bool is_strict, BlockId scope);
  void note_counter(BlockId header, size_t parameter, const EdgePlaces& entries);
  ValueId limit_of_counter(ValueId counter, ValueId start, int64_t step, BlockId entry, BlockId latch,
                           BlockId header);

  // value <= length + offset, for a length of an array or a string. With no length: value <= offset.
  bool at_most(ValueId value, ValueId length, int64_t offset);
  bool computed_at_most(const mir::Instr& instr, ValueId length, int64_t offset);
  bool at_least(ValueId value, int64_t bound);
  bool computed_at_least(const mir::Instr& instr, int64_t bound);
  bool can_add(ValueId value, int64_t step);  // Without wrapping.
  template <class Test>
  bool any_bound(const Bounds& bounds, ValueId value, Test test);
  void start_search(BlockId block);

  const mir::Function& function_;
  const KnownValues& known_;
  const Cfg& cfg_;
  const Dominators& dominators_;
  Bounds upper_;
  Bounds lower_;
  Bounds unequal_;
  BlockId block_;
  int fuel_ = 0;
  int depth_ = 0;
};

}  // namespace miser::opt
