#include "passes/infer/frames/outline.h"

#include <algorithm>

#include "ir/edit.h"
#include "ir/loops.h"

namespace miser::infer {

using namespace mir;

Outline::Outline(const Function& function)
    : rank(function.blocks.size(), Cfg::unreached),
      first_edge(function.blocks.size()),
      function_(function),
      values_(function.types.size()) {
  if (function.blocks.size() == 1) {
    order = {entry_block};
  } else {
    keep_loops_together(cfg_of(function));
  }
  for (uint32_t position = 0; position < order.size(); ++position) {
    BlockId id = order[position];
    const Block& block = function.blocks[id];
    rank[id] = position;
    first_edge[id] = edge_count;
    edge_count += block.edges.size();

    for (ValueId parameter : block.parameters) values_[parameter].home = id;
    for (const Instr& instr : block.instrs) {
      for (ValueId result : instr.results) values_[result] = {id, &instr};
      if (!instr.is<Observe>()) ++statement_count;
    }
  }
  if (order.size() > 1) find_users();
}

void Outline::keep_loops_together(const Cfg& cfg) {
  order = cfg.order;
  auto has_back_edge = [&](BlockId from) {
    return std::any_of(cfg.successors[from].begin(), cfg.successors[from].end(),
                       [&](BlockId to) { return cfg.is_back_edge(from, to); });
  };
  if (std::none_of(order.begin(), order.end(), has_back_edge)) return;
  Loops loops(cfg);
  outermost_loop_.resize(cfg.size());
  for (BlockId block : cfg.order) {
    BlockId around = loops.is_header(block) ? loops.outer(block) : loops.innermost(block);
    outermost_loop_[block] = around ? outermost_loop_[around] : block;
  }
  std::stable_sort(order.begin(), order.end(), [&](BlockId left, BlockId right) {
    return cfg.rank[outermost_loop_[left]] < cfg.rank[outermost_loop_[right]];
  });
}

void Outline::find_users() {
  auto for_each_user = [&](auto visit) {
    Table<ValueId, BlockId> last_user(values_.size());
    for (BlockId block : order) {
      for_each_use(function_.blocks[block], [&](ValueId value) {
        if (values_[value].home != block && std::exchange(last_user[value], block) != block)
          visit(value, block);
      });
    }
  };
  for_each_user([&](ValueId value, BlockId) { ++values_[value].user_count; });
  uint32_t total = 0;
  for (Value& value : values_)
    value.first_user = std::exchange(total, total + std::exchange(value.user_count, 0));
  users_.resize(total);
  for_each_user(
      [&](ValueId id, BlockId block) { users_[values_[id].first_user + values_[id].user_count++] = block; });
}

std::span<const BlockId> Outline::users(ValueId value) const {
  return {users_.data() + values_[value].first_user, values_[value].user_count};
}

bool Outline::may_be_used_from(ValueId value, BlockId block) const {
  BlockId earliest = outermost_loop_.empty() ? block : outermost_loop_[block];
  return !users(value).empty() && rank[users(value).back()] >= rank[earliest];
}

bool Outline::is_defined_before(ValueId value, BlockId block) {
  if (home(value) == entry_block) return true;
  if (!dominators_) dominators_ = std::make_unique<Dominators>(cfg_of(function_));
  return home(value) != block && dominators_->dominates(home(value), block);
}

}  // namespace miser::infer
