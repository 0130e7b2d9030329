#include "passes/borrow/flow.h"

#include <map>
#include <utility>

#include "support/cases.h"

namespace miser::borrow {
namespace {

using namespace llbc;
using Steps = Table<BlockId, std::vector<StepId>>;

// A block's steps stop at one that does not return.
Steps steps_of(const mir::Function& function) {
  Steps steps(function.blocks.size());
  for (BlockId block : function.blocks.ids()) {
    for (const mir::Instr& instr : function.blocks[block].instrs) {
      const auto* op = instr.as<mir::BorrowStep>();
      if (op) steps[block].push_back(op->step);
      if (op && function.borrows->steps[op->step].as<step::Diverge>()) break;
    }
  }
  return steps;
}

Cfg graph_of(const mir::Function& function, const Steps& steps) {
  Cfg::Neighbours successors = cfg_of(function).successors;
  std::map<StepId, BlockId> heads;
  for (BlockId block : steps.ids()) {  // They are in reverse postorder, so a head comes before its loop.
    for (StepId id : steps[block]) {
      const Step& step = function.borrows->steps[id];
      if (step.as<step::LoopHead>()) heads[id] = block;
      if (step.as<step::Diverge>()) successors[block].clear();
      if (const auto* repeat = step.as<step::Repeat>()) successors[block] = {heads.at(repeat->head)};
    }
  }
  return Cfg(std::move(successors));
}

struct Mentions {
  std::vector<BlockId> writers;
  std::vector<BlockId> readers;  // Those that use it before they assign it.
};

Table<VariableId, Mentions> find_mentions(const Function& function, const Steps& steps) {
  Table<VariableId, Mentions> mentions(function.variables.size());
  for (BlockId block : steps.ids()) {
    auto define = [&](VariableId id) { mentions[id].writers.push_back(block); };
    auto use = [&](VariableId id) {
      if (mentions[id].writers.empty() || mentions[id].writers.back() != block)
        mentions[id].readers.push_back(block);
    };
    for (StepId id : steps[block]) {
      const Step& step = function.steps[id];
      const Place* place = place_of(step);
      if (place) step.as<step::Assign>() && place->path.empty() ? define(place->root) : use(place->root);
      match(
          step.op, [&](const step::Lend& op) { define(op.temporary); },
          [&](const step::Invent& op) { define(op.temporary); },
          [&](const step::Assign& op) {
            for (VariableId temporary : op.temporaries) use(temporary);
          },
          [&](const step::Call& op) {
            for (Passed argument : op.arguments) use(argument.temporary);
            for (Passed result : op.results) define(result.temporary);
          },
          [&](const step::Return& op) {
            for (Passed result : op.results) use(result.temporary);
          },
          [](const auto&) {});
    }
  }
  return mentions;
}

}  // namespace

// Liveness walks back from each variable's uses, so it takes time in proportion to the live ranges.
Flow::Flow(const mir::Function& function)
    : steps(steps_of(function)), cfg(graph_of(function, steps)), loops(cfg), live(cfg.size()) {
  Table<VariableId, Mentions> mentions = find_mentions(*function.borrows, steps);
  Table<BlockId, VariableId> assigns(cfg.size());  // The last variable that each was found to assign.
  for (VariableId id : mentions.ids()) {
    if (function.borrows->variables[id].borrows.empty()) continue;
    for (BlockId block : mentions[id].writers) assigns[block] = id;
    for (std::vector<BlockId>& pending = mentions[id].readers; !pending.empty();) {
      BlockId block = pending.back();
      pending.pop_back();
      if (!live[block].empty() && live[block].back() == id) continue;
      live[block].push_back(id);
      for (BlockId from : cfg.predecessors[block]) {
        if (assigns[from] != id) pending.push_back(from);
      }
    }
  }
}

}  // namespace miser::borrow
