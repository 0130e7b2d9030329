// What inference needs to know about a function's graph. All its instances share one outline.
#pragma once

#include <optional>

#include "ir/dominators.h"
#include "ir/mir/mir.h"

namespace miser::infer {

// Where an instruction is.
struct Place {
  BlockId block;
  uint32_t index = 0;
  auto operator<=>(const Place&) const = default;
};

class Outline {
 public:
  explicit Outline(const mir::Function& function);

  const mir::Function& function;
  // Its order is reverse postorder, except that a loop comes before all that follows it. So top-level code
  // that is outside every loop is inferred just once, in program order.
  Cfg cfg;
  Table<BlockId, uint32_t> first_edge;  // The edges of the whole function are numbered.
  uint32_t edge_count = 0;
  uint32_t statement_count = 0;

  const mir::Instr* definition(ValueId value) const { return values_[value].instr; }  // Null for a parameter.
  Place home(ValueId value) const { return values_[value].home; }
  const BlockList& users(ValueId value) const { return values_[value].users; }  // The other blocks, in order.
  bool may_be_used_from(ValueId value, BlockId block) const;
  bool is_defined_before(ValueId value, BlockId block);  // Its home strictly dominates the block.

 private:
  struct Value {
    Place home;
    const mir::Instr* instr = nullptr;
    BlockList users;
  };

  void keep_loops_together();

  Table<ValueId, Value> values_;
  Table<BlockId, BlockId> outermost_loop_;  // Empty if there are no loops.
  std::optional<Dominators> dominators_;    // Made when first needed.
};

}  // namespace miser::infer
