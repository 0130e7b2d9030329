// Orders the blocks so that the likely path falls through, a loop stays together, and cold blocks come last.
//
// It is a topological sort of the forward edges. Of the blocks that are ready, it takes one in the deepest
// loop, and of those the one that became ready last, which is the likeliest successor of the block just
// placed.
#include <algorithm>
#include <queue>

#include "backend/layout/steps.h"
#include "ir/loops.h"

namespace miser::machine {

std::vector<BlockId> order_blocks(const Function& function) {
  Cfg cfg = cfg_of(function);
  Loops loops(cfg);
  const Table<BlockId, BlockNotes>& notes = function.notes;
  // Rotation can leave a hot block that only cold ones lead to.
  Table<BlockId, uint8_t> is_hot(cfg.size(), 0);
  is_hot[entry_block] = 1;
  for (BlockId block : cfg.order) {
    for (BlockId next : cfg.successors[block]) {
      if (is_hot[block] != 0 && !notes[next].is_cold && !cfg.is_back_edge(block, next)) is_hot[next] = 1;
    }
  }
  auto must_wait = [&](BlockId from, BlockId to) {
    return !cfg.is_back_edge(from, to) && is_hot[from] >= is_hot[to];
  };
  Table<BlockId, size_t> awaited(cfg.size(), 0);
  for (BlockId block : cfg.order) {
    for (BlockId next : cfg.successors[block]) awaited[next] += must_wait(block, next) ? 1 : 0;
  }

  struct Ready {
    bool is_hot;
    uint32_t depth;
    size_t time;
    BlockId block;
    auto operator<=>(const Ready&) const = default;
  };
  std::priority_queue<Ready> ready;
  size_t time = 0;
  ready.push({true, 0, time, entry_block});

  std::vector<BlockId> order;
  while (!ready.empty()) {
    BlockId block = order.emplace_back(ready.top().block);
    ready.pop();
    BlockList successors(cfg.successors[block].rbegin(), cfg.successors[block].rend());
    auto frequency = [&](BlockId next) { return notes[next].frequency; };
    if (!std::ranges::is_sorted(successors, {}, frequency))
      std::ranges::stable_sort(successors, {}, frequency);
    for (BlockId next : successors) {
      if (!must_wait(block, next) || --awaited[next] != 0) continue;
      uint32_t depth = loops.depth(next) - (loops.is_header(next) ? 1 : 0);
      ready.push({is_hot[next] != 0, is_hot[next] != 0 ? depth : 0, ++time, next});
    }
  }
  return order;
}

}  // namespace miser::machine
