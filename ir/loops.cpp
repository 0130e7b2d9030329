// Walks backwards from each back edge to its header, inner loops first. A union-find lets the walk step
// over a finished inner loop at once, as in Havlak's "Nesting of Reducible and Irreducible Loops" (1997).
#include "ir/loops.h"

namespace miser {

Loops::Loops(const Cfg& cfg) : innermost_(cfg.size()), outer_(cfg.size()), depth_(cfg.size(), 0) {
  Table<BlockId, BlockId> absorbed_by(cfg.size());
  auto outermost_so_far = [&](BlockId block) {
    BlockId root = block;
    while (absorbed_by[root]) root = absorbed_by[root];
    while (block != root) block = std::exchange(absorbed_by[block], root);
    return root;
  };

  for (auto place = cfg.order.rbegin(); place != cfg.order.rend(); ++place) {
    BlockId header = *place;
    std::vector<BlockId> pending;
    for (BlockId from : cfg.predecessors[header]) {
      if (cfg.is_back_edge(from, header)) pending.push_back(from);
    }
    if (pending.empty()) continue;
    headers_.push_back(header);
    innermost_[header] = header;
    while (!pending.empty()) {
      BlockId block = outermost_so_far(pending.back());
      pending.pop_back();
      if (cfg.rank[block] <= cfg.rank[header]) continue;
      absorbed_by[block] = header;
      (is_header(block) ? outer_ : innermost_)[block] = header;
      pending.insert(pending.end(), cfg.predecessors[block].begin(), cfg.predecessors[block].end());
    }
  }
  for (auto header = headers_.rbegin(); header != headers_.rend(); ++header) {
    depth_[*header] = 1 + (outer_[*header] ? depth_[outer_[*header]] : 0);
  }
}

bool Loops::contains(BlockId header, BlockId block) const {
  BlockId loop = innermost_[block];
  while (loop && depth_[loop] > depth_[header]) loop = outer_[loop];
  return loop == header;
}

}  // namespace miser
