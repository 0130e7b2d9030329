// The audit's report for programs. docs/audit.md describes it.
#pragma once

#include <string>

#include "commands/audit/findings.h"

namespace miser::audit {

// With no findings, because the program had errors or was killed, nothing is "measured".
std::string json_text(const Findings* findings, const Compilation& compilation);

}  // namespace miser::audit
