// Operators on constants, computed exactly as they would run.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "ir/mir/mir.h"

namespace miser::mir {

// Nothing if the result is not known before the run, or if computing it would trap.
std::optional<ConstantId> fold(Operator op, std::span<const ConstantId> operands, Constants& constants);

}  // namespace miser::mir
