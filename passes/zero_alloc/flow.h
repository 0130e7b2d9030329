// The analysis of one function, given its callees' summaries. It runs backwards, and gives each point the
// summary of the paths from there on. The function's own summary is the value at its entry.
#pragma once

#include <vector>

#include "ir/cfg.h"
#include "passes/zero_alloc/effects.h"

namespace miser::zero_alloc {

// Which loops are endless depends on `nor`, so `ctl` is complete only once `nor` is final.
enum class Phase : uint8_t { without_endless_loops, complete };

// An instruction, with the terms of its equation.
struct Site {
  BlockId block;
  uint32_t index;
  const cmm::Instr* instr;
  Summary effect;
  Summary next;
  Summary handler;
};

// The solver has computed the value at the start of a block.
struct Visit {
  BlockId block;
  Summary value;
};

class Flow {
 public:
  // If `visits` is given, it receives the solver's steps.
  Flow(FunctionId function, const cmm::Program& program, const Summaries& summaries,
       Phase phase = Phase::complete, std::vector<Visit>* visits = nullptr);

  const cmm::Function& code() const { return program_.functions[function_]; }
  const Table<BlockId, Summary>& at_start() const { return at_start_; }
  bool is_endless(BlockId header) const { return of_loop_[header].ctl != Verdict::bot; }
  Summary effect(const cmm::Instr& instr) const { return effect_of(instr, function_, program_, summaries_); }

  // The targets of the edges by which a path that enters the block can leave it.
  std::vector<BlockId> live_successors(BlockId block) const;
  // The graph of those edges.
  Cfg live_graph() const;
  // The instructions that the entry reaches, but for those that simply go on.
  std::vector<Site> sites() const;

 private:
  struct Equations;  // The analysis, as ir/dataflow.h wants it.

  bool is_exception_edge(const Edge& edge) const;
  size_t reached_count(BlockId block) const;

  FunctionId function_;
  const cmm::Program& program_;
  const Summaries& summaries_;
  Table<BlockId, Summary> of_loop_;  // What a header joins into its value.
  Table<BlockId, Summary> at_start_;
};

}  // namespace miser::zero_alloc
