// Lab 1: liveness, as an analysis for ir/dataflow.h. README.md is the handout.
#include "1-liveness/liveness.h"

#include "ir/dataflow.h"

namespace miser::lab {
namespace {

struct Liveness {
  using Fact = LiveSet;
  static constexpr Direction direction = Direction::backward;
  const cmm::Function& function;

  Fact bottom() const { return {}; }

  void join(Fact& into, const Fact& other) const {
    // Your code: what is live before a choice of two paths?
  }

  void transfer(BlockId from, size_t edge, Fact& live) const {
    // Your code: `live` holds at the start of the edge's target. Make it hold at the end of `from`.
  }

  void transfer(BlockId block, Fact& live) const {
    // Your code: `live` holds at the end of the block. Make it hold at the start.
  }
};

}  // namespace

Table<BlockId, LiveSet> live_at_start(const cmm::Function& function) {
  return solve(cfg_of(function), Liveness{function});
}

}  // namespace miser::lab
