// Sees places in the typed tree. A place is a root, usually a variable, and some steps from it:
// `!r.items.(i)`.
#pragma once

#include <optional>

#include "frontend/typing/typed_tree.h"

namespace miser::typing {

struct PlaceStep {
  enum class Kind : uint8_t {
    target,    // `!base`, of a borrow.
    contents,  // `!base`, of a `ref`.
    field,
    element,
  };
  Kind kind;
  const Expr* base;
  const Field* field = nullptr;
  const Expr* index = nullptr;
};

// Nothing if the expression is a root.
std::optional<PlaceStep> last_step(const Expr& place);
const Expr& root_of(const Expr& place);

// `r := v`, `p.f <- v`, `a.(i) <- v`, `incr r` or `decr r`.
struct PlaceUpdate {
  PlaceStep step;
  const Expr* value;  // Null if it adds `increment`.
  int increment = 0;
};
std::optional<PlaceUpdate> as_update(const Expr& expr);

// The arguments, if the expression applies that `%` external to just `arity` of them. Else null.
const std::vector<const Expr*>* as_primitive(const Expr& expr, std::string_view symbol, size_t arity);

}  // namespace miser::typing
