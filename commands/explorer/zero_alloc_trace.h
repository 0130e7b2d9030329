// The steps of the zero-alloc check, as text and as JSON. docs/explorer.md describes both.
#pragma once

#include <string>

#include "driver/report/report.h"

namespace miser::explorer {

// The rounds of the functions that are not the library's. Empty if the check has not run.
std::string zero_alloc_trace_text(const Compilation& compilation);
Json zero_alloc_trace_json(const Compilation& compilation, bool includes_library);

}  // namespace miser::explorer
