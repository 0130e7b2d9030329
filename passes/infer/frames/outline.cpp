#include "passes/infer/frames/outline.h"

#include "ir/edit.h"
#include "ir/loops.h"

namespace miser::infer {

using namespace mir;

Outline::Outline(const Function& code)
    : function(code), cfg(cfg_of(code)), first_edge(code.blocks.size()), values_(code.types.size()) {
  keep_loops_together();
  for (BlockId id : cfg.order) {
    const Block& block = function.blocks[id];
    first_edge[id] = std::exchange(edge_count, edge_count + block.edges.size());
    for (ValueId parameter : block.parameters) values_[parameter].home = {id};
    for (uint32_t index = 0; index < block.instrs.size(); ++index) {
      for (ValueId result : block.instrs[index].results)
        values_[result] = {{id, index}, &block.instrs[index]};
      if (!block.instrs[index].is<Observe>()) ++statement_count;
    }
    for_each_use(block, [&](ValueId value) {
      BlockList& blocks = values_[value].users;
      if (home(value).block != id && (blocks.empty() || blocks.back() != id)) blocks.push_back(id);
    });
  }
}

void Outline::keep_loops_together() {
  auto has_back_edge = [&](BlockId from) {
    return std::ranges::any_of(cfg.successors[from], [&](BlockId to) { return cfg.is_back_edge(from, to); });
  };
  if (std::ranges::none_of(cfg.order, has_back_edge)) return;
  Loops loops(cfg);
  outermost_loop_.resize(cfg.size());
  for (BlockId block : cfg.order) {
    BlockId around = loops.is_header(block) ? loops.outer(block) : loops.innermost(block);
    outermost_loop_[block] = around ? outermost_loop_[around] : block;
  }
  std::ranges::stable_sort(cfg.order, {}, [&](BlockId block) { return cfg.rank[outermost_loop_[block]]; });
  for (uint32_t rank = 0; rank < cfg.order.size(); ++rank) cfg.rank[cfg.order[rank]] = rank;
}

bool Outline::may_be_used_from(ValueId value, BlockId block) const {
  BlockId earliest = outermost_loop_.empty() ? block : outermost_loop_[block];
  return !users(value).empty() && cfg.rank[users(value).back()] >= cfg.rank[earliest];
}

bool Outline::is_defined_before(ValueId value, BlockId block) {
  if (home(value).block == entry_block) return true;
  if (!dominators_) dominators_.emplace(cfg_of(function));
  return home(value).block != block && dominators_->dominates(home(value).block, block);
}

}  // namespace miser::infer
