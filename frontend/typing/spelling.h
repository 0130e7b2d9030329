// Finds the name that a misspelt one was meant to be.
#pragma once

#include <string_view>
#include <vector>

namespace miser::typing {

// The first of the nearest candidates, or nothing if none is near.
std::string_view nearest_spelling(std::string_view name, const std::vector<std::string_view>& candidates);

}  // namespace miser::typing
