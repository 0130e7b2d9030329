// Builds the reports on the reached instances.
#pragma once

#include <map>

#include "passes/infer/reach.h"
#include "passes/infer/report/reported.h"

namespace miser::infer {

// In the order in which they are reached.
std::vector<ReportedInstance> report_instances(Inference& inference, const Reach& reach,
                                               const Sources& sources);

// For each dynamic call, and each box that a join causes, where the instability starts.
std::map<Span, Note> origins_of_allocations(Inference& inference, const Reach& reach, const Sources& sources);

}  // namespace miser::infer
