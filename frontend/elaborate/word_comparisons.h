// `x = Obj.repr ()` needs no header, as it can compare words. That gives OCaml's answer unless `x` is a
// *lookalike*: a float or an int64, which has no box here and may have the constant's word, or a tag or a
// lazy value, which may be that constant in OCaml and has another word here.
//
// So such a comparison is refused if casts and instantiations can bring a lookalike to the type of `x`,
// unless `x` can be traced back to cast constants. Menhir's engine needs that: its parsers cast floats, but
// the value that it compares is one that it has passed to itself.
#pragma once

#include "ir/core/core.h"
#include "support/diagnostics.h"

namespace miser::elaborate {

struct WordComparisons {
  struct Cast {
    core::TypeId from;
    core::TypeId to;
    Span span;
  };
  std::vector<Cast> casts;                     // The program's own.
  std::set<core::ExprId> constants;            // The casts of a number, such as `Obj.magic 0`,
  std::set<core::VariableId> variables;        // and the names of those.
  std::multimap<Span, core::ExprId> compared;  // Each `x`.

  bool is_constant(const core::Program& program, core::ExprId value) const;
  void judge(core::Program& program, Diagnostics& diagnostics) const;
};

}  // namespace miser::elaborate
