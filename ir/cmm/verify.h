// Checks that a program is well formed: its ids, its SSA form, its edges and the type of every operand.
#pragma once

#include <optional>
#include <string>

#include "ir/cmm/cmm.h"

namespace miser::cmm {

using miser::Fault;

// The first fault, if there is one. Safe on any program, however wrong.
std::optional<Fault> verify(const Program& program);

}  // namespace miser::cmm
