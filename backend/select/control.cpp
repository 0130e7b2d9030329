// The control flow that needs blocks of its own: switches, and critical edges.
#include <map>

#include "backend/select/steps.h"

namespace miser::machine {
namespace {

// A few conditional branches are predicted better than one indirect jump.
constexpr size_t max_tests_in_a_chain = 3;

struct Run {  // Neighbouring cases with one target.
  int64_t first;
  int64_t count;
  BlockId target;
};

// A block that ends with this operation on `operand - first`.
BlockId add_choice(Function& function, Op op, ValueId operand, int64_t first, std::vector<Edge> edges,
                   Origin origin) {
  Block block{.edges = std::move(edges)};
  ValueId offset = first == 0 ? operand : function.add_value(Type::word);
  if (first != 0)
    block.instrs.push_back({{Opcode::sub}, {operand, function.integer(first)}, {offset}, origin});
  block.instrs.push_back({std::move(op), {offset}, {}, origin});
  return function.blocks.add(std::move(block));
}

}  // namespace

Edge select_switch(Function& function, ValueId operand, Switch cases, const std::vector<Edge>& edges,
                   Origin origin) {
  std::map<std::pair<BlockId, Values>, BlockId> exits;
  std::vector<Edge> table;
  for (const Edge& edge : edges) {
    BlockId& exit = exits[{edge.target, edge.arguments}];
    if (!exit) exit = function.blocks.add({{}, {{{Opcode::jump}, {}, {}, origin}}, {edge}});
    table.push_back({exit});
  }
  BlockId otherwise = table.back().target;
  if (cases.has_default) table.pop_back();

  std::vector<Run> runs;
  for (size_t place = 0; place < table.size(); ++place) {
    BlockId target = table[place].target;
    if (target == otherwise) continue;
    if (place == 0 || target != table[place - 1].target)
      runs.push_back({int64_t(uint64_t(cases.first) + place), 0, target});
    ++runs.back().count;
  }

  if (runs.size() > max_tests_in_a_chain) {
    BlockId look_up = add_choice(function, {Opcode::jump_table}, operand, cases.first, table, origin);
    if (!cases.has_default) return {look_up};
    runs = {{cases.first, std::ssize(table), look_up}};
  }
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    bool is_range = run->count > 1;  // One unsigned comparison checks both of its ends.
    Op branch{Opcode::branch, {Test::Kind::words, is_range ? Condition::below : Condition::equal}};
    otherwise = add_choice(function, branch, operand, is_range ? run->first : 0, {{run->target}, {otherwise}},
                           origin);
    function.blocks[otherwise].terminator().operands.push_back(
        function.integer(is_range ? run->count : run->first));
  }
  return {otherwise};
}

void split_critical_edges(Function& function) {
  Table<BlockId, BlockId> some_predecessor(function.blocks.size());
  Table<BlockId, uint8_t> merges(function.blocks.size(), 0);
  for (BlockId block : function.blocks.ids()) {
    for (const Edge& edge : function.blocks[block].edges) {
      BlockId other = std::exchange(some_predecessor[edge.target], block);
      if (other && other != block) merges[edge.target] = 1;
    }
  }

  for (BlockId block : function.blocks.ids()) {
    if (function.blocks[block].edges.empty()) continue;
    Opcode opcode = function.blocks[block].terminator().op.opcode;
    if (opcode != Opcode::branch && opcode != Opcode::jump_table) continue;
    std::map<BlockId, BlockId> middles;
    for (size_t place = 0; place < function.blocks[block].edges.size(); ++place) {
      Edge edge = function.blocks[block].edges[place];
      if (merges[edge.target] == 0 && edge.arguments.empty()) continue;
      BlockId& middle = middles[edge.target];
      if (!middle || !edge.arguments.empty()) middle = function.split_edge(block, place);
      function.blocks[block].edges[place] = {middle};
    }
  }
}

}  // namespace miser::machine
