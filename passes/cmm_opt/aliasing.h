// Alias analysis: whether two accesses can touch the same memory. It goes by how the addresses were made, and
// by what the source's types say is there (Diwan, McKinley and Moss, 1998).
#pragma once

#include "passes/cmm_opt/definitions.h"

namespace miser::cmm_opt {

struct Access {
  ValueId address;
  int32_t offset;
  cmm::Width width;
  cmm::Holds holds = cmm::Holds::anything;
  bool operator==(const Access&) const = default;
};

Access access_of(const cmm::Instr& load_or_store);

bool may_overlap(Access a, Access b, const Definitions& definitions);

// Whether it may write memory that it does not name.
bool writes_anywhere(const cmm::Instr& instr, const cmm::Program& program);

}  // namespace miser::cmm_opt
