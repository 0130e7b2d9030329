#include "frontend/typing/extensions/places.h"

#include <algorithm>

namespace miser::typing {

using enum PlaceStep::Kind;

const std::vector<const Expr*>* as_primitive(const Expr& expr, std::string_view symbol, size_t arity) {
  const auto* call = std::get_if<expr::Apply>(&expr.node);
  if (!call || primitive_of(*call->function) != symbol) return nullptr;
  const std::vector<const Expr*>& arguments = call->arguments;
  return arguments.size() == arity && std::ranges::count(arguments, nullptr) == 0 ? &arguments : nullptr;
}

// A polymorphic field has no one type, so it is not a place.
std::optional<PlaceStep> last_step(const Expr& place) {
  if (const auto* deref = std::get_if<expr::Deref>(&place.node)) return PlaceStep{target, deref->borrow};
  if (const auto* get = std::get_if<expr::GetField>(&place.node); get && get->field->quantified.empty()) {
    return PlaceStep{field, get->record, get->field};
  }
  if (const auto* given = as_primitive(place, "%deref", 1)) return PlaceStep{contents, given->front()};
  if (const auto* given = as_primitive(place, "%array_get", 2))
    return PlaceStep{element, given->front(), nullptr, given->back()};
  return std::nullopt;
}

const Expr& root_of(const Expr& place) {
  std::optional<PlaceStep> step = last_step(place);
  return step ? root_of(*step->base) : place;
}

std::optional<PlaceUpdate> as_update(const Expr& expr) {
  if (const auto* store = std::get_if<expr::Store>(&expr.node))
    return PlaceUpdate{{target, store->borrow}, store->value};
  if (const auto* set = std::get_if<expr::SetField>(&expr.node); set && set->field->quantified.empty()) {
    return PlaceUpdate{{field, set->record, set->field}, set->value.value};
  }
  if (const auto* given = as_primitive(expr, "%assign", 2))
    return PlaceUpdate{{contents, given->front()}, given->back()};
  if (const auto* given = as_primitive(expr, "%incr", 1))
    return PlaceUpdate{{contents, given->front()}, nullptr, 1};
  if (const auto* given = as_primitive(expr, "%decr", 1))
    return PlaceUpdate{{contents, given->front()}, nullptr, -1};
  if (const auto* given = as_primitive(expr, "%array_set", 3)) {
    return PlaceUpdate{{element, given->front(), nullptr, (*given)[1]}, given->back()};
  }
  return std::nullopt;
}

}  // namespace miser::typing
