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

// Nothing if the result is not known before the run, or if computing it would trap.
std::optional<ConstantId> fold(Operator op, std::span<const ConstantId> operands, Constants& constants);

// What a polymorphic comparison comes to on numbers.
Operator operator_for(Compare::Kind kind, bool is_on_floats);
// Nothing unless the constants are two numbers or two strings.
std::optional<ConstantId> fold(Compare::Kind kind, ConstantId left, ConstantId right, Constants& constants);

}  // namespace miser::mir
