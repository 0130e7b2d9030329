// Copying and renumbering code, for the passes that inline, specialise or duplicate it.
#pragma once

#include <algorithm>
#include <optional>

#include "ir/mir/mir.h"
#include "passes/opt/copy_blocks.h"

namespace miser::opt {

template <class Visit>
void for_each_value(mir::Block& block, Visit visit) {
  for_each_definition(block, visit);
  for_each_use(block, visit);
}

// Where a call stood, once its block has been cut in two there.
struct Gap {
  BlockId from;   // It has no terminator yet.
  BlockId after;  // It takes the call's results. There is none for a tail call.
  std::optional<Edge> handler;
};

// Replaces each chosen call of a block with the blocks that `fill(call, gap)` writes. The calls keep their
// addresses until then.
template <class Predicate, class Fill>
bool expand_calls(mir::Function& function, BlockId block, Predicate is_chosen, Fill fill) {
  if (std::ranges::none_of(function.blocks[block].instrs, is_chosen)) return false;
  std::vector<mir::Instr> instrs = std::exchange(function.blocks[block].instrs, {});
  std::vector<Edge> edges = std::exchange(function.blocks[block].edges, {});
  for (mir::Instr& instr : instrs) {
    if (!is_chosen(instr)) {
      function.blocks[block].instrs.push_back(std::move(instr));
      continue;
    }
    Gap gap{block, is_tail_call(instr) ? BlockId() : function.blocks.add({.parameters = instr.results})};
    if (gap.after && &instr == &instrs.back()) {
      gap.handler = std::move(edges.back());
      edges.pop_back();
      function.blocks[gap.after].instrs.push_back({Jump{}, {}, {}, instr.origin});
    }
    fill(instr, gap);
    block = gap.after;
  }
  if (block) function.blocks[block].edges = std::move(edges);
  return true;
}

// Numbers the values densely, so that tables of them are as small as the function.
inline void renumber_values(mir::Function& function) {
  Table<ValueId, mir::TypeId> old_types = std::exchange(function.types, {});
  Table<ValueId, ValueId> renamed(old_types.size());
  for (mir::Block& block : function.blocks) {
    for_each_value(block, [&](ValueId& value) {
      if (!renamed[value]) renamed[value] = function.add_value(old_types[value]);
      value = renamed[value];
    });
  }
}

}  // namespace miser::opt
