// The way to the fixed point, recorded for `miser check --trace` and the explorer.
#pragma once

#include <vector>

#include "passes/zero_alloc/flow.h"

namespace miser::zero_alloc {

// One analysis of one function. A recursive function has several, as its callees' summaries rise.
struct Round {
  FunctionId function;
  uint32_t component;
  Phase phase;
  Summary before;
  Summary after;  // With the function's own assumption applied.
  std::vector<Site> sites;
  std::vector<Visit> visits;
  bool is_recursive = false;
  FunctionId risen_callee;         // That it was queued for. None in its first round of a phase.
  std::vector<FunctionId> queued;  // The callers that must be analysed again after it.
};

// What summarise() does, in order.
std::vector<Round> record_rounds(const cmm::Program& program, Checking checking);

}  // namespace miser::zero_alloc
