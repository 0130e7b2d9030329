// The functions of the given files as their author sees them: one entry for each, however many copies the
// compiler made. `check --json`, the audit and unit files all report these.
#pragma once

#include <functional>
#include <vector>

#include "driver/report/report.h"

namespace miser {

struct ReportedFunction {
  DefinitionId definition;
  Summary summary;                 // Of its generic body. A method's is the join over its instances.
  std::vector<FunctionId> bodies;  // The generic one and the instances, of each application of its functor.
};

// The named functions, in source order. Empty if the compilation has no summaries.
std::vector<ReportedFunction> reported_functions(const Compilation& compilation);

// "nor", "exn", "div" and "ctl".
Json to_json(Summary summary);

// Adds to the entry of a function, or of an instance, what is known of these bodies.
using Extension = std::function<void(Json& entry, const std::vector<FunctionId>& bodies)>;

// The "functions" of a JSON report.
Json functions_to_json(const Compilation& compilation, const Extension& extend = {});

}  // namespace miser
