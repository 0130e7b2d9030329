#include "ir/cfg.h"

#include <algorithm>

namespace miser {

Cfg::Cfg(Neighbours successor_lists)
    : successors(std::move(successor_lists)), predecessors(size()), rank(size(), unreached) {
  if (successors.empty()) return;

  // Depth first, last edge first, so that in the reversed order a first edge's target comes first.
  std::vector<std::pair<BlockId, size_t>> path{{entry_block, successors[entry_block].size()}};
  path.reserve(size());
  order.reserve(size());
  rank[entry_block] = 0;
  while (!path.empty()) {
    auto& [block, edges_left] = path.back();
    if (edges_left == 0) {
      order.push_back(block);
      path.pop_back();
    } else if (BlockId next = successors[block][--edges_left]; !is_reachable(next)) {
      rank[next] = 0;
      path.emplace_back(next, successors[next].size());
    }
  }
  std::reverse(order.begin(), order.end());

  for (uint32_t place = 0; place < order.size(); ++place) {
    rank[order[place]] = place;
    for (BlockId next : successors[order[place]]) predecessors[next].push_back(order[place]);
  }
}

}  // namespace miser
