#include "commands/score/scores.h"

#include <algorithm>
#include <cmath>

namespace miser::score {

const char* Score::status_name() const {
  constexpr const char* names[] = {"right", "wrong", "failed", "timed out"};
  return names[size_t(status)];
}

std::optional<double> Row::ratio(size_t setting) const {
  if (!scores[setting].is_right() || !scores[0].is_right()) return std::nullopt;
  return double(scores[setting].counts.instructions()) / double(scores[0].counts.instructions());
}

size_t Scores::mistakes(size_t setting) const {
  return std::ranges::count_if(rows, [&](const Row& row) { return !row.scores[setting].is_right(); });
}

std::optional<machine::Tally> Scores::total(size_t setting) const {
  if (rows.empty() || mistakes(setting) > 0) return std::nullopt;
  machine::Tally sum;
  for (const Row& row : rows) sum.add(row.scores[setting].counts);
  return sum;
}

std::optional<double> Scores::mean(size_t setting, bool of_emitted) const {
  if (!total(setting)) return std::nullopt;
  double logarithms = 0;
  for (const Row& row : rows) {
    const machine::Tally& counts = row.scores[setting].counts;
    logarithms += std::log(double(of_emitted ? counts[machine::Work::emitted] : counts.instructions()));
  }
  return std::exp(logarithms / double(rows.size()));
}

std::optional<double> Scores::ratio(size_t setting, bool of_emitted) const {
  if (!mean(setting) || !mean(0)) return std::nullopt;
  return *mean(setting, of_emitted) / *mean(0, of_emitted);
}

}  // namespace miser::score
