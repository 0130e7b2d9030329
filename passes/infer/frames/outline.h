// What inference needs to know about a function's graph. All its instances share one outline.
#pragma once

#include <memory>
#include <span>
#include <vector>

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

  // Reverse postorder, except that a loop comes before all that follows it. So top-level code that is outside
  // every loop is inferred just once, in program order.
  std::vector<BlockId> order;
  Table<BlockId, uint32_t> rank;
  Table<BlockId, uint32_t> first_edge;  // The edges of the whole function are numbered.
  uint32_t edge_count = 0;
  uint32_t statement_count = 0;

  const mir::Instr& at(Place place) const { return function_.blocks[place.block].instrs[place.index]; }
  const mir::Instr* definition(ValueId value) const { return values_[value].instr; }  // Null for a parameter.
  BlockId home(ValueId value) const { return values_[value].home; }
  std::span<const BlockId> users(ValueId value) const;  // The other blocks that use it.
  bool may_be_used_from(ValueId value, BlockId block) const;
  bool is_defined_before(ValueId value, BlockId block);  // Its home strictly dominates the block.

 private:
  struct Value {
    BlockId home;
    const mir::Instr* instr = nullptr;
    uint32_t first_user = 0;
    uint32_t user_count = 0;
  };

  void keep_loops_together(const Cfg& cfg);
  void find_users();

  const mir::Function& function_;
  Table<ValueId, Value> values_;
  std::vector<BlockId> users_;
  Table<BlockId, BlockId> outermost_loop_;  // Empty if there are no loops.
  std::unique_ptr<Dominators> dominators_;  // Made when first needed.
};

}  // namespace miser::infer
