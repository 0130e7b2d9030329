// The first half of an audit, which the explorer shares.
#pragma once

#include "driver/compilation.h"

namespace miser::audit {

// Gives the compilation to report from: one with errors, or the one to measure, just after its check.
Compilation check_for_audit(const Options& options);

}  // namespace miser::audit
