// Builds a checked program with counters, runs it, and reads back what it counted.
#pragma once

#include <optional>
#include <vector>

#include "driver/compilation.h"
#include "passes/audit/instrument.h"
#include "runtime/audit.h"

namespace miser::audit {

struct Measurement {
  Plan plan;
  std::vector<Probe> probes;  // As in the plan.
  std::vector<Line> lines;
  Line total;
};

struct Run {
  int status = 0;                          // As a shell gives it.
  std::optional<Measurement> measurement;  // None if the program was killed before it could write one.
};

// The compilation stands just after the zero-alloc check, and is left with the Cmm that it had then.
Run run_measured(Compilation& compilation);

}  // namespace miser::audit
