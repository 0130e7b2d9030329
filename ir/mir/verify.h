// The check that `--verify` makes after each pass on Mir.
#pragma once

#include <string>

#include "ir/mir/mir.h"

namespace miser::mir {

// Checks the graphs, and each instruction's count of operands and results.
// Gives the first fault, with its function, or an empty string.
std::string verify(const Program& program);

}  // namespace miser::mir
