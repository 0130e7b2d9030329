// `miser run --count=PATH`: runs a program with counters, and writes what each function did as JSON.
#pragma once

#include <optional>
#include <string>

#include "backend/costs.h"
#include "driver/options.h"

namespace miser::score {

// Gives the program's exit status.
int run_and_count(const Options& options);

// The total in such a file. Nothing if there is no file.
std::optional<machine::Tally> read_total(const std::string& path);

}  // namespace miser::score
