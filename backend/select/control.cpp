#include "backend/select/control.h"

namespace miser::machine {
namespace {

// A few conditional branches are predicted better than one indirect jump.
constexpr size_t max_tests_in_a_chain = 3;

Instr jump(Origin origin) { return {{Opcode::jump}, {}, {}, origin}; }

int64_t wrapping_sum(int64_t a, uint64_t b) { return int64_t(uint64_t(a) + b); }

}  // namespace

BlockId ControlSelector::add_block(std::vector<Instr> instrs, std::vector<Edge> edges) {
  return function_.blocks.add({.instrs = std::move(instrs), .edges = std::move(edges)});
}

Edge ControlSelector::receive(Values results, Edge normal, Origin origin) {
  return {
      add_block({{{Opcode::receive}, {}, std::move(results), origin}, jump(origin)}, {std::move(normal)})};
}

Edge ControlSelector::landing(Edge handler, Origin origin) {
  BlockId& shared = landings_[{handler.target, handler.arguments}];
  if (!shared) {
    ValueId exception = patterns_.add_value(Type::word);
    handler.arguments.push_back(exception);
    shared = receive({exception}, std::move(handler), origin).target;
  }
  return {shared};
}

// One unsigned comparison checks both ends of a range.
BlockId ControlSelector::test_run(ValueId operand, Run run, BlockId otherwise, Origin origin) {
  std::vector<Instr> instrs;
  Test test{Test::Kind::words, run.count == 1 ? Condition::equal : Condition::below};
  if (run.count > 1 && run.first != 0) {
    ValueId offset = patterns_.add_value(Type::word);
    instrs.push_back({{Opcode::sub}, {operand, patterns_.integer(run.first)}, {offset}, origin});
    operand = offset;
  }
  ValueId bound = patterns_.integer(run.count == 1 ? run.first : run.count);
  instrs.push_back({{Opcode::branch, test}, {operand, bound}, {}, origin});
  return add_block(std::move(instrs), {{run.target}, {otherwise}});
}

BlockId ControlSelector::look_up(ValueId operand, int64_t first, const std::vector<BlockId>& targets,
                                 Origin origin) {
  std::vector<Instr> instrs;
  if (first != 0) {
    ValueId index = patterns_.add_value(Type::word);
    instrs.push_back({{Opcode::sub}, {operand, patterns_.integer(first)}, {index}, origin});
    operand = index;
  }
  instrs.push_back({{Opcode::jump_table}, {operand}, {}, origin});
  std::vector<Edge> edges;
  edges.reserve(targets.size());
  for (BlockId target : targets) edges.push_back({target});
  return add_block(std::move(instrs), std::move(edges));
}

Edge ControlSelector::dispatch(ValueId operand, Switch cases, const std::vector<Edge>& edges, Origin origin) {
  std::map<EdgeKey, BlockId> exits;
  std::vector<BlockId> targets;
  for (const Edge& edge : edges) {
    BlockId& exit = exits[{edge.target, edge.arguments}];
    if (!exit) exit = add_block({jump(origin)}, {edge});
    targets.push_back(exit);
  }
  BlockId otherwise = targets.back();
  if (cases.has_default) targets.pop_back();

  std::vector<Run> runs;
  for (size_t place = 0; place < targets.size(); ++place) {
    if (targets[place] == otherwise) continue;
    if (place == 0 || targets[place] != targets[place - 1]) {
      runs.push_back({wrapping_sum(cases.first, place), 0, targets[place]});
    }
    ++runs.back().count;
  }

  if (runs.size() > max_tests_in_a_chain) {
    BlockId table = look_up(operand, cases.first, targets, origin);
    if (!cases.has_default) return {table};
    runs = {{cases.first, int64_t(targets.size()), table}};
  }
  for (auto run = runs.rbegin(); run != runs.rend(); ++run)
    otherwise = test_run(operand, *run, otherwise, origin);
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
    Origin origin = function.blocks[block].terminator().origin;
    std::map<BlockId, BlockId> middles;
    for (size_t place = 0; place < function.blocks[block].edges.size(); ++place) {
      Edge edge = function.blocks[block].edges[place];
      if (merges[edge.target] == 0 && edge.arguments.empty()) continue;
      BlockId& middle = middles[edge.target];
      if (!middle || !edge.arguments.empty()) middle = function.blocks.add({{}, {jump(origin)}, {edge}});
      function.blocks[block].edges[place] = {middle};
    }
  }
}

}  // namespace miser::machine
