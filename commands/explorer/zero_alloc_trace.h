// The steps of the zero-alloc check, as text and as JSON. docs/explorer.md describes both.
#pragma once

#include <string>

#include "driver/report/report.h"

namespace miser::explorer {

// The rounds of the functions that are not the library's. Empty if the check has not run.
std::string zero_alloc_trace_text(const Compilation& compilation);
Json zero_alloc_trace_json(const Compilation& compilation);

// What an instruction that has an effect does: "allocate a tuple".
std::string site_text(const cmm::Instr& instr, const cmm::Program& program);

}  // namespace miser::explorer
