// What `miser types` shows to a person.
#pragma once

#include <string>

#include "passes/infer/infer.h"

namespace miser {

// The instances of the given files, in source order. With `only_unstable`, just those that have a mark.
std::string instances_text(const infer::Findings& findings, const Sources& sources, bool only_unstable,
                           bool colour);

std::string trace_text(const infer::Findings& findings, const Sources& sources);

}  // namespace miser
