#include "frontend/typing/spelling.h"

#include <algorithm>
#include <cctype>

namespace miser::typing {
namespace {

constexpr size_t max_name_length = 64;

bool same_letter(char a, char b) {
  return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

bool is_word(std::string_view name) {
  return std::isalpha(static_cast<unsigned char>(name[0])) || name[0] == '_';
}

// Insertions, deletions, replacements and swaps of neighbours (Damerau, 1964). Case is free.
size_t edit_distance(std::string_view a, std::string_view b) {
  size_t cost[max_name_length + 1][max_name_length + 1];
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min(
          {cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string_view nearest_spelling(std::string_view name, const std::vector<std::string_view>& candidates) {
  if (name.size() > max_name_length) return {};
  std::string_view nearest;
  size_t too_far = name.size() < 3 ? 1 : name.size() < 5 ? 2 : name.size() < 9 ? 3 : 4;
  for (std::string_view candidate : candidates) {
    if (candidate.empty() || candidate.size() > max_name_length || is_word(candidate) != is_word(name))
      continue;
    if (size_t distance = edit_distance(name, candidate); distance < too_far && candidate != name) {
      too_far = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

}  // namespace miser::typing
