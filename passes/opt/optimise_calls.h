// Interprocedural optimisation, bottom-up: the walk over the call graph, and the steps that share its
// knowledge.
//
// It starts from the roots and finishes a callee before it decides about a call, so decisions rest on
// optimised sizes, and an instance is copied from optimised code. A call back into a function that is still
// open, which is to say recursion, stays a call. The pipeline table says what is done to each function.
#pragma once

#include "passes/opt/derive_comparisons.h"
#include "passes/opt/derive_hashes.h"
#include "passes/opt/inlining_policy.h"
#include "passes/opt/no_return.h"
#include "passes/opt/split_closures.h"

namespace miser::opt {

class CallOptimiser {
 public:
  CallOptimiser(mir::Program& program, const Sources& sources, const OptimiserSettings& settings,
                Remarks& remarks, FollowUp improve);

  // Calls `improve` on each function that it reaches, and again if a global that it reads has become a
  // constant.
  void run();

  // The steps. Those that give a bool say whether they changed the function.
  void renumber(FunctionId id);
  bool derive(FunctionId id);
  bool split_closures(FunctionId id) {
    return opt::split_closures(body(id), program_, specialiser_, remarks_);
  }
  bool specialise(FunctionId id) { return specialiser_.specialise_calls(id); }
  bool finish_callees(FunctionId id);
  bool inline_calls(FunctionId id) {
    return opt::inline_calls(body(id), program_, policy_.choice_for(id, remarks_));
  }
  bool end_paths(FunctionId id) { return end_paths_at_failures(body(id), program_, policy_, remarks_); }

 private:
  mir::Function& body(FunctionId id) { return program_.functions[id]; }
  bool is_started(FunctionId id) const { return id.index < started_.size() && started_[id] != 0; }
  void finish(FunctionId id);
  void improve(FunctionId id);

  mir::Program& program_;
  Remarks& remarks_;
  FollowUp improve_;
  InliningPolicy policy_;
  Specialiser specialiser_;
  ComparisonDeriver comparisons_;
  HashDeriver hashes_;
  Table<FunctionId, uint8_t> started_;
  std::vector<FunctionId> newly_finished_;
};

}  // namespace miser::opt
