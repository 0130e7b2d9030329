// What Cmm's arithmetic computes, for the interpreter and for constant folding. Floats go by their bits.
#pragma once

#include <optional>

#include "ir/cmm/cmm.h"

namespace miser::cmm {

// Nothing for a division that traps. An operator with one operand ignores `b`.
std::optional<int64_t> evaluate(Operator op, int64_t a, int64_t b);
bool evaluate(Condition condition, int64_t a, int64_t b);

// The edge that a switch takes. Nothing if the operand is out of range and there is no default.
std::optional<size_t> evaluate(Switch choice, int64_t operand, size_t edge_count);

}  // namespace miser::cmm
