// The shape of a graph without its instructions, so that the algorithms on it are compiled once.
// A pass that changes the edges makes a new one: analyses are recomputed, never patched. That is often, so
// these functions are marked `flatten`, without which -O1 would make a call for each edge.
#pragma once

#include <functional>
#include <vector>

#include "ir/graph.h"

namespace miser {

using BlockList = absl::InlinedVector<BlockId, 4>;

// The blocks that the entry reaches. `edges_of` gives those that leave a block, and `target` follows one.
// The search takes the last edge first, so that in the reversed order a first edge's target comes first.
template <class EdgesOf, class Target = std::identity>
[[gnu::flatten]] std::vector<BlockId> reverse_postorder(size_t count, EdgesOf edges_of, Target target = {}) {
  constexpr uint32_t unseen = UINT32_MAX;
  Table<BlockId, uint32_t> edges_left(count, unseen);
  // The path grows from the front, and the finished blocks from the back.
  std::vector<BlockId> order(count);
  size_t depth = 0, first = count;
  auto enter = [&](BlockId block) {
    edges_left[block] = edges_of(block).size();
    order[depth++] = block;
  };
  if (count > 0) enter(entry_block);
  while (depth > 0) {
    BlockId block = order[depth - 1];
    if (edges_left[block] == 0) {
      order[--first] = order[--depth];
    } else if (BlockId next = std::invoke(target, edges_of(block)[--edges_left[block]]);
               edges_left[next] == unseen) {
      enter(next);
    }
  }
  order.erase(order.begin(), order.begin() + first);
  return order;
}

struct Cfg {
  using Neighbours = Table<BlockId, BlockList>;
  static constexpr uint32_t unreached = UINT32_MAX;

  explicit Cfg(Neighbours successor_lists);

  Neighbours successors;          // One for each edge, in order.
  Neighbours predecessors;        // One for each edge that leaves a reachable block.
  std::vector<BlockId> order;     // The reachable blocks in reverse postorder, first edges first.
  Table<BlockId, uint32_t> rank;  // A block's place in `order`.

  size_t size() const { return successors.size(); }
  bool is_reachable(BlockId block) const { return rank[block] != unreached; }
  bool is_back_edge(BlockId from, BlockId to) const { return rank[to] <= rank[from]; }
};

template <class Op, class Type>
[[gnu::flatten]] Cfg cfg_of(const Graph<Op, Type>& graph) {
  Cfg::Neighbours successors(graph.blocks.size());
  for (BlockId block : graph.blocks.ids()) {
    for (const Edge& edge : graph.blocks[block].edges) successors[block].push_back(edge.target);
  }
  return Cfg(std::move(successors));
}

}  // namespace miser
