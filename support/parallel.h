// Shares independent jobs among the processor's cores.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace miser {

struct Job {
  size_t cost;  // Roughly, in microseconds.
  std::function<void()> run;
};

// No job may write what another uses, so the result is that of running them in turn, which is what happens
// if they are too small to pay for a thread. If some throw, so does this: the exception of the first of them.
void run_in_parallel(const std::vector<Job>& jobs);

}  // namespace miser
