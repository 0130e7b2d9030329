// The graph algorithms, against their definitions, on random graphs.
#include <gtest/gtest.h>

#include <random>

#include "ir/components.h"
#include "ir/dataflow.h"
#include "ir/dominators.h"
#include "ir/loops.h"

namespace miser {
namespace {

Cfg graph_of(const std::vector<std::vector<size_t>>& edges) {
  Cfg::Neighbours successors(edges.size());
  for (BlockId from : successors.ids()) {
    for (size_t to : edges[from.index]) successors[from].emplace_back(to);
  }
  return Cfg(successors);
}

Cfg random_graph(std::mt19937& random) {
  std::vector<std::vector<size_t>> edges(2 + random() % 10);
  for (auto& targets : edges) {
    for (size_t count = random() % 4; count > 0; --count)
      targets.push_back(1 + random() % (edges.size() - 1));
  }
  return graph_of(edges);
}

bool reaches(const Cfg& cfg, BlockId from, BlockId to, BlockId avoided = {}) {
  Table<BlockId, uint8_t> seen(cfg.size(), 0);
  for (std::vector<BlockId> pending{from}; !pending.empty();) {
    BlockId block = pending.back();
    pending.pop_back();
    if (block == avoided || std::exchange(seen[block], 1) != 0) continue;
    pending.insert(pending.end(), cfg.successors[block].begin(), cfg.successors[block].end());
  }
  return seen[to] != 0;
}

TEST(Graph, ABlockDominatesThoseThatCannotBeReachedWithoutIt) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    Cfg cfg = random_graph(random);
    Dominators dominators(cfg);
    for (BlockId above : cfg.order) {
      for (BlockId below : cfg.order)
        ASSERT_EQ(dominators.dominates(above, below), !reaches(cfg, entry_block, below, above));
    }
  }
}

TEST(Graph, ComponentsHoldTheFunctionsThatReachEachOtherAndComeCalleesFirst) {
  std::mt19937 random(2);
  for (int round = 0; round < 200; ++round) {
    Cfg cfg = random_graph(random);
    CallGraph calls(cfg.size());
    for (BlockId from : cfg.successors.ids()) {
      for (BlockId to : cfg.successors[from]) calls[FunctionId(from.index)].emplace_back(to.index);
    }
    Table<BlockId, size_t> place(cfg.size());
    size_t count = 0;
    for (const auto& component : components_of(calls)) {
      for (FunctionId member : component) place[BlockId(member.index)] = count;
      ++count;
    }
    for (BlockId a : place.ids()) {
      for (BlockId b : place.ids()) {
        ASSERT_EQ(place[a] == place[b], reaches(cfg, a, b) && reaches(cfg, b, a));
        ASSERT_TRUE(!reaches(cfg, a, b) || place[b] <= place[a]);
      }
    }
  }
}

TEST(Graph, LoopsNest) {
  Loops loops(graph_of({{1}, {2, 5}, {3, 4}, {2}, {1}, {}}));
  std::vector<uint32_t> depths;
  for (size_t block = 0; block < 6; ++block) depths.push_back(loops.depth(BlockId(block)));
  EXPECT_EQ(depths, (std::vector<uint32_t>{0, 1, 2, 2, 1, 0}));
  EXPECT_TRUE(loops.contains(BlockId(1), BlockId(3)));
  EXPECT_FALSE(loops.contains(BlockId(2), BlockId(4)));
}

// The set of blocks that are passed, as bits.
template <Direction way>
struct Passed {
  using Fact = uint32_t;
  static constexpr Direction direction = way;
  Fact bottom() const { return 0; }
  void join(Fact& into, const Fact& other) const { into |= other; }
  void transfer(BlockId block, Fact& fact) const { fact |= 1U << block.index; }
};

TEST(Graph, TheSolverFindsTheLeastFixedPointBothWays) {
  std::mt19937 random(3);
  for (int round = 0; round < 200; ++round) {
    Cfg cfg = random_graph(random);
    auto before = solve(cfg, Passed<Direction::forward>{});
    auto after = solve(cfg, Passed<Direction::backward>{});
    for (BlockId a : cfg.order) {
      for (BlockId b : cfg.order) {
        ASSERT_EQ((after[a] >> b.index & 1) != 0, reaches(cfg, a, b));
        ASSERT_TRUE(a == b || ((before[b] >> a.index & 1) != 0) == reaches(cfg, a, b));
      }
    }
  }
}

}  // namespace
}  // namespace miser
