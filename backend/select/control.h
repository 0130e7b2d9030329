// Selection for the operations that need blocks of their own: switches, and calls under a handler.
#pragma once

#include <map>
#include <utility>

#include "backend/select/patterns.h"

namespace miser::machine {

// The edges that it is given have machine values for arguments.
class ControlSelector {
 public:
  ControlSelector(Function& function, Patterns& patterns) : function_(function), patterns_(patterns) {}

  // These give an edge to new blocks that do the rest.
  Edge dispatch(ValueId operand, Switch cases, const std::vector<Edge>& edges, Origin origin);
  Edge receive(Values results, Edge normal, Origin origin);
  // Leads to a handler, whose last parameter is the exception.
  Edge landing(Edge handler, Origin origin);

 private:
  using EdgeKey = std::pair<BlockId, Values>;
  struct Run {  // Neighbouring cases with one target.
    int64_t first;
    int64_t count;
    BlockId target;
  };

  BlockId add_block(std::vector<Instr> instrs, std::vector<Edge> edges);
  BlockId test_run(ValueId operand, Run run, BlockId otherwise, Origin origin);
  BlockId look_up(ValueId operand, int64_t first, const std::vector<BlockId>& targets, Origin origin);

  Function& function_;
  Patterns& patterns_;
  std::map<EdgeKey, BlockId> landings_;
};

// Leaves edge arguments and merging edges to jumps alone, as machine.h promises.
void split_critical_edges(Function& function);

}  // namespace miser::machine
