// Pattern matching on std::variant.
#pragma once

#include <utility>
#include <variant>

namespace miser {

template <class... Arms>
struct Cases : Arms... {
  using Arms::operator()...;
};
template <class... Arms>
Cases(Arms...) -> Cases<Arms...>;

// Calls the arm that takes the variant's alternative. Leave out the `auto` arm where a new alternative
// needs a decision: the build then finds the place.
template <class Variant, class... Arms>
decltype(auto) match(Variant&& variant, Arms... arms) {
  return std::visit(Cases{std::move(arms)...}, std::forward<Variant>(variant));
}

}  // namespace miser
