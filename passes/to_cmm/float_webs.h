// Chooses which words become floats. See float_registers.h.
#pragma once

#include "ir/cmm/cmm.h"

namespace miser::lower_to_cmm {

struct FloatChoice {
  // Only block parameters and loads can follow this. Parameters of the function are block parameters too.
  Table<ValueId, cmm::Type> values;
  std::vector<cmm::Type> results;
};

Table<FunctionId, FloatChoice> choose_floats(const cmm::Program& program);

}  // namespace miser::lower_to_cmm
