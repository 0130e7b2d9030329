// Decides which calls to inline.
//
// A function is inlined if it is small, says [@inline], or is a local function with just one use. The limit
// is higher in a loop, and where inlining may remove an allocation. It is lower in top-level code that runs
// once, and in a caller that has grown large.
#pragma once

#include "passes/opt/inline_calls.h"
#include "passes/opt/settings.h"

namespace miser::opt {

class InliningPolicy {
 public:
  InliningPolicy(const mir::Program& program, const Sources& sources, const OptimiserSettings& settings);

  // Only a finished function is inlined.
  void note_open(FunctionId function);
  void note_finished(FunctionId function);
  bool never_returns(FunctionId function) const;

  // For the calls that the caller has now.
  InliningChoice choice_for(FunctionId caller, Remarks& remarks) const;

 private:
  struct Facts {
    uint32_t references = 0;  // From other functions, before any inlining.
    bool is_finished = false;
    size_t size = 0;
    bool calls_itself = false;
    bool calls_closure = false;  // Or a callee may.
    bool has_loop = false;
    bool allocates_inline = false;
    bool returns = false;
    bool returns_new_block = false;
  };
  struct Site;

  const Facts& facts_of(FunctionId function) const;
  const char* obstacle_to(const Call& call) const;  // Null if there is none.
  size_t size_limit(FunctionId callee, const Site& site) const;

  const mir::Program& program_;
  const Sources& sources_;
  const OptimiserSettings& settings_;
  Table<FunctionId, Facts> facts_;
};

}  // namespace miser::opt
