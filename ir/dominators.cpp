// Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm" (2001).
#include "ir/dominators.h"

namespace miser {
namespace {

[[gnu::flatten]] Table<BlockId, BlockId> immediate_dominators(const Cfg& cfg) {
  Table<BlockId, BlockId> parent(cfg.size());
  auto common_ancestor = [&](BlockId a, BlockId b) {
    while (a != b) {
      BlockId& later = cfg.rank[a] > cfg.rank[b] ? a : b;
      later = parent[later];
    }
    return a;
  };

  parent[entry_block] = entry_block;
  for (bool changed = true; changed;) {
    changed = false;
    for (BlockId block : cfg.order) {
      if (block == entry_block) continue;
      // Latest first: a join below a long chain of tests then walks up that chain only once.
      BlockId dominator;
      const BlockList& predecessors = cfg.predecessors[block];
      for (auto from = predecessors.rbegin(); from != predecessors.rend(); ++from) {
        if (parent[*from]) dominator = dominator ? common_ancestor(dominator, *from) : *from;
      }
      changed |= std::exchange(parent[block], dominator) != dominator;
    }
  }
  parent[entry_block] = {};
  return parent;
}

}  // namespace

// A block comes after its parent in reverse postorder, so two sweeps take the place of a walk of the tree.
Dominators::Dominators(const Cfg& cfg)
    : parent_(immediate_dominators(cfg)),
      preorder_(cfg.order.size()),
      number_(cfg.size(), Cfg::unreached),
      subtree_size_(cfg.size(), 0) {
  // At first, a block's number says how far from the end of its parent's subtree it stands.
  for (auto block = cfg.order.rbegin(); block != cfg.order.rend(); ++block) {
    ++subtree_size_[*block];
    if (parent_[*block]) number_[*block] = subtree_size_[parent_[*block]] += subtree_size_[*block];
  }
  for (BlockId block : cfg.order) {
    BlockId above = parent_[block];
    number_[block] = above ? number_[above] + subtree_size_[above] - number_[block] : 0;
    preorder_[number_[block]] = block;
  }
}

}  // namespace miser
