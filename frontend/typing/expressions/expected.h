// The type that a context wants, and why. The checker pushes it down the tree, so that a mismatch is found
// at the smallest expression that is wrong, and can be explained.
#pragma once

#include <cstdint>

#include "frontend/typing/types/types.h"

namespace miser::typing {

struct Expr;

struct Expected {
  enum class Reason : uint8_t {
    none,
    annotation,  // At `origin`.
    argument,    // Of `function`.
    component,   // The argument of the constructor, or the value of the field, called `name`.
    condition,   // Of the keyword `name`.
    branch,      // The first branch, at `origin`, has this type.
    element,     // The first element, at `origin`, has this type.
    no_else,
    loop_bound,
  };
  Type* type;
  Reason reason = Reason::none;
  Span origin;
  std::string_view name;
  const Expr* function = nullptr;
};
using Reason = Expected::Reason;

}  // namespace miser::typing
