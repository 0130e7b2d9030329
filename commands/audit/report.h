// The audit's reports. docs/audit.md describes them.
#pragma once

#include "commands/audit/findings.h"
#include "driver/report/report.h"

namespace miser::audit {

// For people: each verdict beside what was counted, then what to make of it.
std::string to_text(const Findings& findings, const Compilation& compilation, bool colour);

// With no findings, because the program had errors or was killed, nothing is "measured".
Json to_json(const std::optional<Findings>& findings, const Compilation& compilation);

// For the explorer: the JSON of `audit --sites`, with the program's exit "status". Null if the program has
// errors.
Json audit_quietly(Options options);

}  // namespace miser::audit
