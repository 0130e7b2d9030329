// The types that an instruction takes and gives.
#pragma once

#include <vector>

#include "ir/cmm/cmm.h"

namespace miser::cmm {

struct Signature {
  std::vector<Type> operands;
  std::vector<Type> results;
};

// Where an operation accepts several, this is the nearest to what the instruction has.
// The instruction's ids must be in range.
Signature signature_of(const Instr& instr, const Function& function, const Program& program);

}  // namespace miser::cmm
