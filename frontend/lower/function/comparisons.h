// The polymorphic comparisons, and the operators that they become at scalar types.
#pragma once

#include <string_view>

#include "ir/mir/mir.h"

namespace miser::lower {

struct Comparison {
  std::string_view builtin;
  mir::Compare::Kind kind;
  mir::Operator on_words;
  mir::Operator on_floats;
};

const Comparison* find_comparison(std::string_view builtin);  // Null if it is not one.

}  // namespace miser::lower
