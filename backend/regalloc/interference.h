// An interference graph, and its colouring by iterated register coalescing (George and Appel, 1996).
#pragma once

#include <unordered_set>
#include <vector>

#include "backend/registers.h"

namespace miser::machine {

using NodeId = Id<struct InterferenceNodeTag>;

struct InterferenceGraph {
  struct Node {
    Type type;
    double spill_cost = 0;
    std::vector<NodeId> neighbours;  // Not kept for a register, which has very many.
  };
  struct Copy {  // It costs nothing if its two ends get one colour.
    NodeId from;
    NodeId to;
    double frequency;
  };

  // The first nodes are the registers, which are *precoloured*.
  InterferenceGraph();
  static NodeId node_of(Register reg) { return NodeId(size_t(reg)); }
  static bool is_precoloured(NodeId node) { return node.index < most_registers; }

  // Gives whether the edge is new. Nodes of different types never compete, so they get none.
  bool add_edge(NodeId a, NodeId b);
  bool interfere(NodeId a, NodeId b) const { return edges_.contains(key_of(a, b)); }

  Table<NodeId, Node> nodes;
  std::vector<Copy> copies;

 private:
  static uint64_t key_of(NodeId a, NodeId b) {
    return uint64_t(std::min(a, b).index) << 32U | std::max(a, b).index;
  }
  std::unordered_set<uint64_t> edges_;
};

// A register for each node, or none for one that must be spilled.
Table<NodeId, Location> colour(InterferenceGraph graph, const Target& target);

}  // namespace miser::machine
