// The one dataflow solver: forward or backward, on any graph and any lattice of finite height.
//
// An analysis has
//
//     using Fact = ...;                                       with ==
//     static constexpr Direction direction = ...;
//     Fact bottom() const;
//     void join(Fact& into, const Fact& other) const;
//     void transfer(BlockId block, Fact& fact) const;         across a block, in the analysis's direction
//     void transfer(BlockId from, size_t edge, Fact& fact) const;      optional: across one edge
//
// Both transfer functions are monotone. The block's is given `bottom()` at the entry (forward) or where
// there is no edge (backward), so that is where it adds the boundary's fact.
#pragma once

#include <concepts>
#include <functional>
#include <queue>
#include <vector>

#include "ir/cfg.h"

namespace miser {

enum class Direction : uint8_t { forward, backward };

template <class A>
concept Analysis = requires(const A analysis, typename A::Fact fact, const typename A::Fact other,
                            BlockId block) {
  { A::direction } -> std::convertible_to<Direction>;
  { analysis.bottom() } -> std::same_as<typename A::Fact>;
  { fact == other } -> std::same_as<bool>;
  analysis.join(fact, other);
  analysis.transfer(block, fact);
};

// Yields each queued block once, earliest in the direction of the analysis first.
class Worklist {
 public:
  Worklist(const Cfg& cfg, Direction direction)
      : cfg_(cfg), direction_(direction), is_queued_(cfg.size(), 0) {}

  bool empty() const { return queue_.empty(); }
  void push(BlockId block) {
    if (std::exchange(is_queued_[block], 1) == 0) queue_.push(turn(cfg_.rank[block]));
  }
  BlockId pop() {
    BlockId block = cfg_.order[turn(queue_.top())];
    queue_.pop();
    is_queued_[block] = 0;
    return block;
  }

 private:
  size_t turn(size_t rank) const {
    return direction_ == Direction::forward ? rank : cfg_.order.size() - 1 - rank;
  }

  const Cfg& cfg_;
  Direction direction_;
  Table<BlockId, uint8_t> is_queued_;
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> queue_;
};

// The least fixed point: the fact at the start of each block. An unreachable block keeps `bottom()`.
template <Analysis A>
Table<BlockId, typename A::Fact> solve(const Cfg& cfg, const A& analysis) {
  using Fact = typename A::Fact;
  auto across_edge = [&](BlockId from, size_t edge, Fact fact) {
    if constexpr (requires { analysis.transfer(from, edge, fact); }) analysis.transfer(from, edge, fact);
    return fact;
  };

  Table<BlockId, Fact> at_start(cfg.size(), analysis.bottom());
  Worklist worklist(cfg, A::direction);
  for (BlockId block : cfg.order) worklist.push(block);
  while (!worklist.empty()) {
    BlockId block = worklist.pop();
    const BlockList& successors = cfg.successors[block];
    if constexpr (A::direction == Direction::forward) {
      Fact at_end = at_start[block];
      analysis.transfer(block, at_end);
      for (size_t edge = 0; edge < successors.size(); ++edge) {
        Fact joined = at_start[successors[edge]];
        analysis.join(joined, across_edge(block, edge, at_end));
        if (joined == at_start[successors[edge]]) continue;
        at_start[successors[edge]] = std::move(joined);
        worklist.push(successors[edge]);
      }
    } else {
      Fact fact = analysis.bottom();
      for (size_t edge = 0; edge < successors.size(); ++edge) {
        analysis.join(fact, across_edge(block, edge, at_start[successors[edge]]));
      }
      analysis.transfer(block, fact);
      if (fact == at_start[block]) continue;
      at_start[block] = std::move(fact);
      for (BlockId predecessor : cfg.predecessors[block]) worklist.push(predecessor);
    }
  }
  return at_start;
}

}  // namespace miser
