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

// `x = Obj.repr ()` needs no header, as it can compare words. But a float or an int64 has no box, and may
// have the same word. So that is refused in a program that may cast one to the same type.
class WordComparisons {
 public:
  void note_comparison(const mir::Types& types, mir::TypeId type, Span span);
  void note_cast(mir::Types& types, mir::TypeId from, mir::TypeId to, Span span);
  void judge(const mir::Types& types, Diagnostics& diagnostics) const;

 private:
  std::map<Span, mir::TypeId> comparisons_;
  std::map<mir::TypeId, Span> casts_of_raw_numbers_;
};

}  // namespace miser::elaborate
