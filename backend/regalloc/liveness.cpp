#include "backend/regalloc/liveness.h"

#include <algorithm>

#include "backend/constraints.h"

namespace miser::machine {
namespace {

// How many edges the traces may cross. A value may have an equal share of the function's budget, or a fixed
// part of what is left of it, since most values need next to nothing.
constexpr size_t budget_per_function = 1 << 19;
constexpr size_t parts_of_the_rest = 64;
constexpr size_t least_budget_per_value = 32;
constexpr size_t budget_per_constant = 128;  // In a longer loop, making it again costs next to nothing.

}  // namespace

Liveness::Liveness(const Program& program, const Function& function, Effort effort)
    : cfg(cfg_of(function)),
      loops(cfg),
      function_(function),
      at_start_(cfg.size()),
      length_(cfg.size(), 0),
      defined_in_(function.types.size()),
      is_parameter_(function.types.size(), 0),
      is_far_(function.types.size(), 0),
      nearest_(cfg.size()) {
  Table<ValueId, Uses> uses(function.types.size());
  for (BlockId block : cfg.order) collect_uses(program, block, uses);

  size_t traced = 1 + std::ranges::count_if(uses, [](const Uses& blocks) { return !blocks.empty(); });
  size_t share =
      effort == Effort::exact ? SIZE_MAX / 2 : std::max(least_budget_per_value, budget_per_function / traced);
  size_t rest = budget_per_function;
  for (ValueId value : uses.ids()) {
    if (uses[value].empty()) continue;
    size_t budget =
        function.is_constant(value) ? budget_per_constant : std::max(share, rest / parts_of_the_rest);
    rest -= std::min(rest, trace(value, uses[value], budget + 4 * uses[value].size()));
  }
}

void Liveness::collect_uses(const Program& program, BlockId id, Table<ValueId, Uses>& uses) {
  const Block& block = function_.blocks[id];
  auto note = [&](ValueId value) {
    if (defined_in_[value] == id && is_parameter_[value] == 0) return;
    if (uses[value].empty() || uses[value].back().second != id) uses[value].emplace_back(length_[id], id);
  };
  auto wants_register = [&](const Instr& instr, size_t place) {
    if (loops.depth(id) == 0 || function_.notes[id].is_cold || has_callee(instr)) return false;
    OperandRule rule = constraints_of(program, function_, instr).operands[place];
    return !rule.fixed && !rule.may_be_immediate;
  };

  for (ValueId parameter : block.parameters) {
    defined_in_[parameter] = id;
    is_parameter_[parameter] = 1;
  }
  for (const Instr& instr : block.instrs) {
    for (size_t place = 0; place < instr.operands.size(); ++place) {
      if (!function_.is_constant(instr.operands[place]) || wants_register(instr, place))
        note(instr.operands[place]);
    }
    for (ValueId result : instr.results) defined_in_[result] = id;
    length_[id] += length_of(instr);
  }
  for (const Edge& edge : block.edges) {
    for (ValueId argument : edge.arguments) {
      if (!function_.is_constant(argument)) note(argument);
    }
  }
}

// Dijkstra's algorithm, against the edges. Gives the number that it crossed.
size_t Liveness::trace(ValueId value, const Uses& uses, size_t budget) {
  auto reach = [&](Distance distance, BlockId block) {
    if (nearest_[block].value == value && nearest_[block].distance <= distance) return;
    nearest_[block] = {value, distance};
    frontier_.emplace(distance, block);
  };
  bool is_constant = function_.is_constant(value);
  size_t crossed = 0;
  for (auto [distance, block] : uses) reach(distance, block);
  while (!frontier_.empty()) {
    auto [distance, block] = frontier_.top();
    frontier_.pop();
    if (distance > nearest_[block].distance) continue;
    if (block == defined_in_[value]) {
      at_start_[block].push_back({value, distance});
      continue;
    }

    const BlockList& predecessors = cfg.predecessors[block];
    if (crossed + predecessors.size() > budget) {
      is_far_[value] = uint8_t(!is_constant);
      continue;
    }
    crossed += predecessors.size();
    at_start_[block].push_back({value, distance});
    for (BlockId from : predecessors) {
      if (is_constant ? loops.depth(from) == 0 : from == defined_in_[value] && is_parameter_[value] == 0)
        continue;
      reach(distance + edge_length(from, block) + length_[from], from);
    }
  }
  return crossed;
}

Distance Liveness::edge_length(BlockId from, BlockId to) const {
  if (function_.notes[to].is_landing) return call_distance;
  bool turns_cold = function_.notes[to].is_cold && !function_.notes[from].is_cold;
  return turns_cold || loops.depth(to) < loops.depth(from) ? exit_distance : 0;
}

Distance Liveness::distance_at_start(BlockId block, ValueId value) const {
  const std::vector<NextUse>& live = at_start_[block];
  auto found = std::ranges::lower_bound(live, value, {}, &NextUse::value);
  return found != live.end() && found->value == value ? found->distance : never;
}

std::vector<NextUse> Liveness::at_end(BlockId block) const {
  BlockList successors = cfg.successors[block];
  std::sort(successors.begin(), successors.end());
  successors.erase(std::unique(successors.begin(), successors.end()), successors.end());

  std::vector<NextUse> live;
  live.reserve(2 * at_start_[block].size() + 4);
  for (BlockId next : successors) {
    Distance length = edge_length(block, next);
    for (NextUse use : at_start_[next]) {
      if (!is_parameter_of(next, use.value)) live.push_back({use.value, use.distance + length});
    }
  }
  for (const Edge& edge : function_.blocks[block].edges) {
    for (ValueId argument : edge.arguments) {
      if (!function_.is_constant(argument)) live.push_back({argument, 0});
    }
  }
  return live;
}

}  // namespace miser::machine
