// Which values are live at the start of each block, and how far away their next use is.
//
// Each value is traced back from its uses to its definition, nearest block first. To keep the whole linear,
// the trace gives up on a value that lives through very many blocks. Such a value is *far*: it is stored
// when it is defined and keeps its spill slot for good, so knowing where it is live is only advice. The same
// goes for a constant, which is traced just inside loops, where keeping it in a register pays.
#pragma once

#include <queue>
#include <vector>

#include "backend/machine.h"
#include "ir/loops.h"

namespace miser::machine {

// Counts instructions, with penalties that put a use into one of three classes.
using Distance = int64_t;
inline constexpr Distance exit_distance = Distance(1) << 20;  // Beyond a loop's exit, or on a cold path.
inline constexpr Distance call_distance = Distance(1) << 40;  // Beyond a call.
inline constexpr Distance never = INT64_MAX;

inline Distance length_of(const Instr& instr) { return is_call(instr) ? call_distance : 1; }

struct NextUse {
  ValueId value;
  Distance distance;
};

class Liveness {
 public:
  enum class Effort : uint8_t { linear, exact };  // If it is exact, no value is far.
  Liveness(const Program& program, const Function& function, Effort effort);

  const Cfg cfg;
  const Loops loops;

  // In order of value. It includes the block's parameters that are used.
  const std::vector<NextUse>& at_start(BlockId block) const { return at_start_[block]; }
  Distance distance_at_start(BlockId block, ValueId value) const;
  // A value may be listed once for each successor.
  std::vector<NextUse> at_end(BlockId block) const;

  bool is_far(ValueId value) const { return is_far_[value] != 0; }
  BlockId defining_block(ValueId value) const { return defined_in_[value]; }
  bool is_parameter_of(BlockId block, ValueId value) const {
    return is_parameter_[value] != 0 && defined_in_[value] == block;
  }

 private:
  using Reached = std::pair<Distance, BlockId>;
  using Uses = absl::InlinedVector<Reached, 2>;

  void collect_uses(const Program& program, BlockId block, Table<ValueId, Uses>& uses);
  size_t trace(ValueId value, const Uses& uses, size_t budget);
  Distance edge_length(BlockId from, BlockId to) const;

  const Function& function_;
  Table<BlockId, std::vector<NextUse>> at_start_;
  Table<BlockId, Distance> length_;
  Table<ValueId, BlockId> defined_in_;
  Table<ValueId, uint8_t> is_parameter_;
  Table<ValueId, uint8_t> is_far_;
  std::priority_queue<Reached, std::vector<Reached>, std::greater<>> frontier_;  // Of the present trace.
  Table<BlockId, NextUse> nearest_;  // What the latest trace to reach the block has found so far.
};

}  // namespace miser::machine
