// Operators on words and on constants, computed exactly as they would run.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "ir/mir/mir.h"
#include "runtime/layout.h"

namespace miser::mir {

// An operator that does not touch memory, on its operands' words. Nothing if it would trap.
std::optional<layout::Word> compute(Operator op, layout::Word left, layout::Word right);

// The same on two numbers. An operator with one operand takes it twice.
std::optional<Constant> fold(Operator op, const Constant& first, const Constant& last);

// Constant folding, for inference and for `simplify`. Nothing if the result is not known before the run, or
// if computing it would trap. A Check gives whether it holds.
std::optional<ConstantId> fold(const Op& op, std::span<const ConstantId> operands, Program& program);
bool holds(Check check, int64_t first, int64_t last);

// What a polymorphic comparison comes to on numbers.
Operator operator_for(Compare::Kind kind, bool is_on_floats);

}  // namespace miser::mir
