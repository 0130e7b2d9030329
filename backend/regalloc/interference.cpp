// The steps have the names of the paper, and of chapter 11 of Appel's "Modern Compiler Implementation".
// K is the number of registers of a node's type, and a node with K neighbours or more is *significant*.
#include "backend/regalloc/interference.h"

#include <algorithm>
#include <set>

namespace miser::machine {
namespace {

class Coalescer {
 public:
  Coalescer(InterferenceGraph& graph, const Target& target)
      : graph_(graph), target_(target), facts_(graph.nodes.size()), colours_(graph.nodes.size()) {
    std::ranges::stable_sort(graph.copies, std::greater<>(), &InterferenceGraph::Copy::frequency);
    for (size_t copy = 0; copy < graph.copies.size(); ++copy) {
      facts_[graph.copies[copy].from].copies.push_back(copy);
      facts_[graph.copies[copy].to].copies.push_back(copy);
      copies_to_try_.insert(copy);
    }
    is_settled_.resize(graph.copies.size());
    for (NodeId node : graph.nodes.ids()) {
      facts_[node].degree = graph.nodes[node].neighbours.size();
      if (is_precoloured(node)) colours_[node] = Register(node.index);
      file(node);
    }
  }

  Table<NodeId, Location> run() {
    for (;;) {
      if (!to_simplify_.empty()) {
        simplify(*to_simplify_.begin());
      } else if (!copies_to_try_.empty()) {
        coalesce(copies_to_try_.extract(copies_to_try_.begin()).value());
      } else if (!to_freeze_.empty()) {
        freeze(*to_freeze_.begin());
      } else if (!to_spill_.empty()) {
        select_spill();
      } else {
        assign_colours();
        return std::move(colours_);
      }
    }
  }

 private:
  struct Facts {
    size_t degree = 0;
    std::vector<size_t> copies;
    NodeId merged_into;
    bool has_left = false;  // It is on the stack, or is merged into another.
  };

  static bool is_precoloured(NodeId node) { return InterferenceGraph::is_precoloured(node); }
  RegisterSet palette(NodeId node) const { return target_.registers_for(graph_.nodes[node].type); }
  bool is_significant(NodeId node) const {
    return is_precoloured(node) || facts_[node].degree >= size_t(palette(node).size());
  }
  bool is_move_related(NodeId node) {
    std::vector<size_t>& copies = facts_[node].copies;
    while (!copies.empty() && is_settled_[copies.back()]) copies.pop_back();
    return !copies.empty();
  }
  NodeId alias(NodeId node) const {
    while (facts_[node].merged_into) node = facts_[node].merged_into;
    return node;
  }
  std::vector<NodeId> adjacent(NodeId node) const {
    std::vector<NodeId> present = graph_.nodes[node].neighbours;
    std::erase_if(present, [&](NodeId other) { return facts_[other].has_left; });
    return present;
  }

  // Puts a node on the one worklist where it now belongs.
  void file(NodeId node) {
    for (std::set<NodeId>* worklist : {&to_simplify_, &to_freeze_, &to_spill_}) worklist->erase(node);
    if (is_precoloured(node) || facts_[node].has_left) return;
    (is_significant(node) ? to_spill_ : is_move_related(node) ? to_freeze_ : to_simplify_).insert(node);
  }

  void simplify(NodeId node) {
    facts_[node].has_left = true;
    file(node);
    stack_.push_back(node);
    for (NodeId neighbour : adjacent(node)) decrement_degree(neighbour);
  }

  void decrement_degree(NodeId node) {
    if (is_precoloured(node) || facts_[node].degree-- != size_t(palette(node).size())) return;
    enable_moves(node);
    for (NodeId neighbour : adjacent(node)) {
      if (!is_precoloured(neighbour)) enable_moves(neighbour);
    }
    file(node);
  }

  void enable_moves(NodeId node) {
    for (size_t copy : facts_[node].copies) {
      if (!is_settled_[copy]) copies_to_try_.insert(copy);
    }
  }

  // A copy that is not safe to remove yet waits until a degree falls.
  void coalesce(size_t copy) {
    NodeId kept = std::min(alias(graph_.copies[copy].from), alias(graph_.copies[copy].to));
    NodeId other = std::max(alias(graph_.copies[copy].from), alias(graph_.copies[copy].to));
    bool is_possible = kept != other && !is_precoloured(other) && !graph_.interfere(kept, other);
    if (is_possible && !(is_precoloured(kept) ? passes_george(kept, other) : passes_briggs(kept, other)))
      return;
    is_settled_[copy] = true;
    if (is_possible) combine(kept, other);
    file(kept);
    file(other);
  }

  // The register gains no significant neighbour.
  bool passes_george(NodeId reg, NodeId node) const {
    return std::ranges::all_of(adjacent(node), [&](NodeId neighbour) {
      return !is_significant(neighbour) || is_precoloured(neighbour) || graph_.interfere(neighbour, reg);
    });
  }

  // Together they have fewer than K significant neighbours.
  bool passes_briggs(NodeId a, NodeId b) const {
    auto counts = [&](NodeId neighbour) { return !facts_[neighbour].has_left && is_significant(neighbour); };
    auto counts_anew = [&](NodeId neighbour) { return counts(neighbour) && !graph_.interfere(neighbour, a); };
    return std::ranges::count_if(graph_.nodes[a].neighbours, counts) +
               std::ranges::count_if(graph_.nodes[b].neighbours, counts_anew) <
           palette(a).size();
  }

  void combine(NodeId kept, NodeId other) {
    facts_[other].merged_into = kept;
    facts_[other].has_left = true;
    enable_moves(other);
    facts_[kept].copies.insert(facts_[kept].copies.end(), facts_[other].copies.begin(),
                               facts_[other].copies.end());
    graph_.nodes[kept].spill_cost += graph_.nodes[other].spill_cost;
    for (NodeId neighbour : adjacent(other)) {
      if (graph_.add_edge(neighbour, kept)) {
        ++facts_[kept].degree;
      } else {
        decrement_degree(neighbour);
      }
    }
  }

  // Gives up on the node's copies, so that it can be simplified.
  void freeze(NodeId node) {
    for (size_t copy : std::exchange(facts_[node].copies, {})) {
      is_settled_[copy] = true;
      file(alias(graph_.copies[copy].from));
      file(alias(graph_.copies[copy].to));
    }
    file(node);
  }

  // Optimistically (Briggs, 1992): its neighbours may yet leave it a colour.
  void select_spill() {
    auto cost = [&](NodeId node) { return graph_.nodes[node].spill_cost / double(facts_[node].degree); };
    NodeId cheapest = *std::ranges::min_element(to_spill_, {}, cost);
    freeze(cheapest);
    simplify(cheapest);
  }

  void assign_colours() {
    for (auto node = stack_.rbegin(); node != stack_.rend(); ++node) {
      RegisterSet free = palette(*node);
      for (NodeId neighbour : graph_.nodes[*node].neighbours) {
        if (Location taken = colours_[alias(neighbour)]) free.remove(taken.reg());
      }
      if (!free.empty()) colours_[*node] = free.first();
    }
    for (NodeId node : colours_.ids()) colours_[node] = colours_[alias(node)];
  }

  InterferenceGraph& graph_;
  const Target& target_;
  Table<NodeId, Facts> facts_;
  Table<NodeId, Location> colours_;
  std::vector<bool> is_settled_;    // By copy: it is coalesced, constrained or frozen.
  std::set<size_t> copies_to_try_;  // The most frequent first.
  std::set<NodeId> to_simplify_;
  std::set<NodeId> to_freeze_;
  std::set<NodeId> to_spill_;
  std::vector<NodeId> stack_;
};

}  // namespace

InterferenceGraph::InterferenceGraph() {
  for (size_t index = 0; index < most_registers; ++index) nodes.add({type_of(Register(index))});
}

bool InterferenceGraph::add_edge(NodeId a, NodeId b) {
  if (a == b || nodes[a].type != nodes[b].type || !edges_.insert(key_of(a, b)).second) return false;
  if (!is_precoloured(a)) nodes[a].neighbours.push_back(b);
  if (!is_precoloured(b)) nodes[b].neighbours.push_back(a);
  return true;
}

Table<NodeId, Location> colour(InterferenceGraph graph, const Target& target) {
  return Coalescer(graph, target).run();
}

}  // namespace miser::machine
