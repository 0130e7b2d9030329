// OCaml's List.map.
#pragma once

#include <functional>
#include <type_traits>
#include <vector>

namespace miser {

// What `function` gives for each item. It is called on them in order.
template <class Items, class Function>
auto mapped(const Items& items, Function function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *std::begin(items)))>> results;
  for (const auto& item : items) results.push_back(std::invoke(function, item));
  return results;
}

}  // namespace miser
