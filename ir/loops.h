// Loop nesting. A header is the target of a back edge, and names its loop. In an irreducible graph,
// which only written Cmm can have, a loop holds just the blocks that its header comes before.
#pragma once

#include <vector>

#include "ir/cfg.h"

namespace miser {

class Loops {
 public:
  explicit Loops(const Cfg& cfg);

  const std::vector<BlockId>& headers() const { return headers_; }  // Inner loops first.
  bool is_header(BlockId block) const { return innermost_[block] == block; }
  BlockId innermost(BlockId block) const { return innermost_[block]; }  // None outside every loop.
  BlockId outer(BlockId header) const { return outer_[header]; }        // None for an outermost loop.
  uint32_t depth(BlockId block) const { return innermost_[block] ? depth_[innermost_[block]] : 0; }
  bool contains(BlockId header, BlockId block) const;

 private:
  std::vector<BlockId> headers_;
  Table<BlockId, BlockId> innermost_;
  Table<BlockId, BlockId> outer_;
  Table<BlockId, uint32_t> depth_;
};

}  // namespace miser
