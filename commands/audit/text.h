// The audit's report for people: each verdict beside what was counted, then what to make of it.
#pragma once

#include <string>

#include "commands/audit/findings.h"

namespace miser::audit {

std::string to_text(const Findings& findings, const Compilation& compilation, bool colour);

}  // namespace miser::audit
