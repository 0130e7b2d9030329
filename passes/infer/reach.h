// The instances that the program may really run: those called, transitively, from each phrase in its world
// and from each function that makes a promise. A closure that escapes is reached at its static types.
//
// Warnings, reports and the promises of methods speak only of these.
#pragma once

#include "passes/infer/frames/inference.h"

namespace miser::infer {

struct Arrival {
  World world = 0;    // The first in which it is reached.
  InstanceId caller;  // The first to reach it. None for a root.
  Place place;        // In the caller.
  bool is_phrase = false;
  bool is_escape = false;  // The caller does not call it, but lets its closure go.
};

struct Reach {
  std::vector<InstanceId> instances;  // Each after its first caller.
  std::unordered_map<InstanceId, Arrival> arrivals;

  bool contains(InstanceId instance) const { return arrivals.contains(instance); }
};

// `main` is what Inference::infer_program() gave. With `all_roots`, every root counts, promise or not.
Reach find_reached(Inference& inference, InstanceId main, bool all_roots);

// A function's instances at its declared signature, one for each stretch of the running worlds in `worlds`.
std::vector<std::pair<World, InstanceId>> declared_instances(Inference& inference, FunctionId function,
                                                             WorldRange worlds);

}  // namespace miser::infer
