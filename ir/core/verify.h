// Checks a Core program. `--verify` does so after each pass. docs/core.md has the rules.
#pragma once

#include <string>

#include "ir/core/core.h"

namespace miser::core {

// The first fault, with the text of its function, or an empty string.
std::string verify(const Program& program);

}  // namespace miser::core
