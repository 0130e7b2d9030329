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

// Binds the variables of `pattern` to the parts of `type` that they stand over. The first binding stays.
void match_type(const mir::Types& types, mir::TypeId pattern, mir::TypeId type,
                std::map<mir::TypeId, mir::TypeId>& bound);
mir::TypeId result_type_of(mir::Program& program, FunctionId function);  // None if it cannot be told.
mir::TypeId substitute(mir::Types& types, mir::TypeId type, const std::map<mir::TypeId, mir::TypeId>& bound);

}  // namespace miser::infer
