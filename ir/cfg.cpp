#include "ir/cfg.h"

namespace miser {

[[gnu::flatten]] Cfg::Cfg(Neighbours successor_lists)
    : successors(std::move(successor_lists)), predecessors(size()), rank(size(), unreached) {
  order = reverse_postorder(size(), [&](BlockId block) -> const BlockList& { return successors[block]; });
  for (uint32_t place = 0; place < order.size(); ++place) {
    rank[order[place]] = place;
    for (BlockId next : successors[order[place]]) predecessors[next].push_back(order[place]);
  }
}

}  // namespace miser
