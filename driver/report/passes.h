// What `--stats`, `--remarks` and `--bisect-limit` have to say, for those of them that were given.
#pragma once

#include <string>

#include "driver/report/report.h"

namespace miser {

std::string pass_log_to_text(const Compilation& compilation);

// An object with the keys "stats", "remarks" and "bisect".
Json pass_log_to_json(const Compilation& compilation);

}  // namespace miser
