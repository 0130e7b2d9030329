// Judges a program's own casts: `Obj.magic`, `Obj.repr`, `Obj.obj` and `%identity`.
//
// A cast keeps its operand's word, so a value that is cast back to its own type is whole. Two things that
// work in OCaml cannot work without headers, and are refused: reading a block as one that is laid out
// differently here, and comparing or hashing a value whose type only a cast knows. The first is found here,
// and the second when descriptors are passed.
#pragma once

#include "ir/core/core.h"
#include "support/diagnostics.h"

namespace miser::elaborate {

// Says whether the result may be no value of type `to`. It then has to be hidden from the optimiser.
// `is_number` is for an operand such as `()` or `None`, which stands in for a value that is never read.
bool judge_cast(core::Program& program, mir::TypeId from, mir::TypeId to, bool is_number, Span span,
                Diagnostics& diagnostics);

}  // namespace miser::elaborate
