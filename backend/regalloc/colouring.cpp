// The textbook's register allocator: build the interference graph, colour it, spill, and start again.
//
// A value keeps one home for its whole life. A spilled one is not rewritten into loads and stores here: the
// next graph has a short-lived *temporary* at each of them, which keeps a register free for homes.h to find.
#include <limits>
#include <set>

#include "backend/regalloc/homes.h"
#include "backend/regalloc/interference.h"
#include "backend/regalloc/liveness.h"
#include "ir/edit.h"

namespace miser::machine {
namespace {

// Walks each block backwards with the set of live nodes.
class GraphBuilder {
 public:
  // The nodes are the used values that are spilled, or else those that are not.
  GraphBuilder(const Program& program, const Function& function, const Liveness& liveness,
               const Homes& spills, bool of_spilled_values)
      : node_of(function.types.size()), program_(program), function_(function), spills_(spills) {
    Table<ValueId, uint32_t> uses = count_uses(function);
    for (ValueId value : uses.ids()) {
      if (uses[value] > 0 && !function.is_constant(value) && bool(spills[value]) == of_spilled_values)
        node_of[value] = graph.nodes.add({function.types[value]});
    }
    for (BlockId block : function.blocks.ids()) add_block(block, liveness.at_end(block));
  }

  InterferenceGraph graph;
  Table<ValueId, NodeId> node_of;

 private:
  void add_block(BlockId id, const std::vector<NextUse>& live_at_end) {
    const Block& block = function_.blocks[id];
    frequency_ = function_.notes[id].frequency;
    live_.clear();
    for (NextUse live : live_at_end) {
      if (node_of[live.value]) live_.insert(node_of[live.value]);
    }
    for (const Edge& edge : block.edges) {
      for (size_t place = 0; place < edge.arguments.size(); ++place) {
        use(edge.arguments[place]);
        add_copy(node_of[edge.arguments[place]], node_of[function_.blocks[edge.target].parameters[place]]);
      }
    }
    for (auto instr = block.instrs.rbegin(); instr != block.instrs.rend(); ++instr) add_instruction(*instr);
    define(block.parameters);
  }

  void add_instruction(const Instr& instr) {
    Constraints constraints = constraints_of(program_, function_, instr);
    NodeId result = instr.results.empty() ? NodeId() : node_of[instr.result()];
    define(instr.results);
    if (!instr.results.empty() && !result && constraints.results.empty())
      result = add_temporary(instr.result());
    if (result && constraints.results.empty()) avoid(result, constraints.clobbers);
    for (Register reg : destroyed_by(instr, constraints, program_.target))
      interfere_with_live(InterferenceGraph::node_of(reg));
    for (size_t place = 0; place < constraints.results.size(); ++place)
      add_copy(node_of[instr.results[place]], constraints.results[place]);

    for (size_t place = 0; place < instr.operands.size(); ++place) {
      use(instr.operands[place]);
      if (NodeId operand = node_of[instr.operands[place]])
        constrain(instr, constraints, place, operand, result);
    }
    std::vector<NodeId> temporaries;
    for (ValueId operand : operands_to_load(function_, instr, constraints, spills_)) {
      temporaries.push_back(add_temporary(operand));
      avoid(temporaries.back(), constraints.clobbers);
      live_.insert(temporaries.back());
    }
    for (NodeId temporary : temporaries) live_.erase(temporary);
  }

  void constrain(const Instr& instr, const Constraints& constraints, size_t place, NodeId operand,
                 NodeId result) {
    if (Location fixed = constraints.operands[place].fixed) return add_copy(operand, fixed);
    avoid(operand, constraints.clobbers);
    if (!result || !constraints.results.empty()) return;
    Opcode opcode = instr.op.opcode;
    bool is_commuted = place == 1 && is_commutative(opcode) && !instr.op.memory;
    bool can_share = constraints.is_two_address
                         ? instr.operands[place] == instr.operands[0] || is_commuted
                         : opcode == Opcode::copy || (constraints.chooses_in_place && place < 2);
    if (can_share) {
      add_copy(operand, node_of[instr.result()]);
    } else if (constraints.is_two_address) {
      graph.add_edge(operand, result);
    }
  }

  void use(ValueId value) {
    if (!node_of[value]) return;
    graph.nodes[node_of[value]].spill_cost += frequency_;
    live_.insert(node_of[value]);
  }

  void define(const Values& values) {
    for (ValueId value : values) {
      if (!node_of[value]) continue;
      graph.nodes[node_of[value]].spill_cost += frequency_;
      interfere_with_live(node_of[value]);
      live_.erase(node_of[value]);
    }
  }

  NodeId add_temporary(ValueId value) {
    NodeId node = graph.nodes.add({function_.types[value], std::numeric_limits<double>::infinity()});
    interfere_with_live(node);
    return node;
  }

  void interfere_with_live(NodeId node) {
    for (NodeId other : live_) graph.add_edge(node, other);
  }
  void avoid(NodeId node, RegisterSet registers) {
    for (Register reg : registers& program_.target.allocatable)
      graph.add_edge(node, InterferenceGraph::node_of(reg));
  }

  void add_copy(NodeId a, NodeId b) {
    if (a && b && graph.nodes[a].type == graph.nodes[b].type) graph.copies.push_back({a, b, frequency_});
  }
  void add_copy(NodeId node, Location fixed) {
    if (fixed.is_register() && program_.target.allocatable.has(fixed.reg()))
      add_copy(node, InterferenceGraph::node_of(fixed.reg()));
  }

  const Program& program_;
  const Function& function_;
  const Homes& spills_;
  std::set<NodeId> live_;
  double frequency_ = 1;
};

// Slots never run out, so each value takes that of a value that it is copied to or from, or else the first.
void colour_slots(const GraphBuilder& built, Homes& homes) {
  const InterferenceGraph& graph = built.graph;
  Table<NodeId, std::vector<NodeId>> partners(graph.nodes.size());
  for (const InterferenceGraph::Copy& copy : graph.copies) {
    partners[copy.from].push_back(copy.to);
    partners[copy.to].push_back(copy.from);
  }
  Table<NodeId, std::optional<uint32_t>> slots(graph.nodes.size());
  for (ValueId value : homes.ids()) {
    NodeId node = built.node_of[value];
    if (!node) continue;
    std::set<std::optional<uint32_t>> taken{std::nullopt};
    for (NodeId neighbour : graph.nodes[node].neighbours) taken.insert(slots[neighbour]);
    uint32_t slot = graph.nodes[node].type == Type::word ? 0 : 1;  // The graph has no edge between the types.
    while (taken.contains(slot)) slot += 2;
    for (NodeId partner : partners[node]) {
      if (!taken.contains(slots[partner])) slot = *slots[partner];
    }
    slots[node] = homes[value].index = slot;
  }
}

}  // namespace

Homes find_homes_by_colouring(const Program& program, const Function& function) {
  Liveness liveness(program, function, Liveness::Effort::exact);
  Homes spills(function.types.size());
  Homes homes;
  for (bool has_spilled = true; std::exchange(has_spilled, false);) {
    GraphBuilder built(program, function, liveness, spills, /*of_spilled_values=*/false);
    Table<NodeId, Location> colours = colour(std::move(built.graph), program.target);
    homes = spills;
    for (ValueId value : homes.ids()) {
      if (!built.node_of[value] || (homes[value] = colours[built.node_of[value]])) continue;
      spills[value] = {Location::Kind::spill, 0};
      has_spilled = true;
    }
  }
  colour_slots(GraphBuilder(program, function, liveness, spills, /*of_spilled_values=*/true), homes);
  return homes;
}

}  // namespace miser::machine
