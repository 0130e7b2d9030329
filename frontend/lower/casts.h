// Judges a program's own casts: `Obj.magic`, `Obj.repr`, `Obj.obj` and `%identity`.
//
// A cast keeps its operand's word, so a value that is cast back to its own type is whole. Two things that
// work in OCaml cannot work without headers, and are refused: reading a block as one that is laid out
// differently here, and comparing or hashing a value whose type only a cast knows.
#pragma once

#include <map>
#include <set>

#include "ir/mir/mir.h"
#include "support/diagnostics.h"

namespace miser::lower {

class CastCheck {
 public:
  CastCheck(mir::Program& program, Diagnostics& diagnostics) : program_(program), diagnostics_(diagnostics) {}

  // Says whether the result may be no value of type `to`. It then has to be hidden from the optimiser.
  // `is_number` is for an operand such as `()` or `None`, which stands in for a value that is never read.
  bool add_cast(mir::TypeId from, mir::TypeId to, bool is_number, Span span);

  // Values of `type` are compared or hashed there. `unknown` are its variables that have no descriptor.
  void add_inspection(mir::TypeId type, const std::vector<mir::TypeId>& unknown, Span span);

  void refuse_blind_inspections();

 private:
  mir::TypeId hidden_part(mir::TypeId type) const;

  mir::Program& program_;
  Diagnostics& diagnostics_;
  std::map<mir::TypeId, Span> cast_variables_;
  std::map<mir::DeclarationId, Span> hiding_types_;  // Those with no definition that values are cast to.
  std::set<std::pair<mir::TypeId, Span>> inspected_types_;
  std::set<std::pair<mir::TypeId, Span>> inspected_variables_;
};

}  // namespace miser::lower
