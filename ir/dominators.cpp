// Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm" (2001).
#include "ir/dominators.h"

namespace miser {
namespace {

Table<BlockId, BlockId> immediate_dominators(const Cfg& cfg) {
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

Dominators::Dominators(const Cfg& cfg)
    : parent_(immediate_dominators(cfg)),
      children_(cfg.size()),
      number_(cfg.size(), Cfg::unreached),
      subtree_size_(cfg.size(), 0) {
  for (BlockId block : cfg.order) {
    if (parent_[block]) children_[parent_[block]].push_back(block);
  }
  preorder_.reserve(cfg.order.size());
  for (BlockList pending{entry_block}; !pending.empty();) {
    BlockId block = pending.back();
    pending.pop_back();
    number_[block] = preorder_.size();
    preorder_.push_back(block);
    pending.insert(pending.end(), children_[block].rbegin(), children_[block].rend());
  }
  for (auto block = preorder_.rbegin(); block != preorder_.rend(); ++block) {
    ++subtree_size_[*block];
    if (parent_[*block]) subtree_size_[parent_[*block]] += subtree_size_[*block];
  }
}

}  // namespace miser
