// The shape of a graph without its instructions, so that the algorithms on it are compiled once.
// A pass that changes the edges makes a new one: analyses are recomputed, never patched.
#pragma once

#include <vector>

#include "ir/graph.h"

namespace miser {

using BlockList = absl::InlinedVector<BlockId, 4>;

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
Cfg cfg_of(const Graph<Op, Type>& graph) {
  Cfg::Neighbours successors(graph.blocks.size());
  for (BlockId block : graph.blocks.ids()) {
    for (const Edge& edge : graph.blocks[block].edges) successors[block].push_back(edge.target);
  }
  return Cfg(std::move(successors));
}

}  // namespace miser
