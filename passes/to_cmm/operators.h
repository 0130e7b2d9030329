// Mir's operators as machine arithmetic. An int n is the word 2n, so most need no more than one shift.
#pragma once

#include "ir/cmm/builder.h"
#include "ir/mir/builtins.h"

namespace miser::lower_to_cmm {

// Appends straight-line code. The operands and the result are words.
ValueId lower_operator(cmm::CodeBuilder& code, mir::Operator op, const Values& operands);

}  // namespace miser::lower_to_cmm
