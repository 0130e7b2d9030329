// Proves inequalities between ints, on demand, from the branches above a block, from how values were
// computed, and from loop counters. It follows Bodik, Gupta and Sarkar's "ABCD" (2000), with a bounded
// search.
//
// Ints wrap, so a rule about `x + c` first shows that the sum does not. Facts are about true integers.
#pragma once

#include <unordered_set>

#include "ir/remarks.h"
#include "passes/opt/known_values.h"

namespace miser::opt {

inline bool is_division(const mir::Instr& instr) {
  return is_primitive(instr, mir::Operator::int_quotient) ||
         is_primitive(instr, mir::Operator::int_remainder);
}

// The checks that are proved, and the divisions that can be shifts.
std::unordered_set<const mir::Instr*> find_proofs(const KnownValues& known, Remarks& remarks);

}  // namespace miser::opt
