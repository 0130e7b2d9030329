// The work that each program did under each setting. A run that is not right has no counts, and a setting
// with such a run has no totals and no mean: so a wrong program can never look like a fast one.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "backend/costs.h"
#include "driver/report/columns.h"

namespace miser::score {

struct Score {
  enum class Status : uint8_t { right, wrong, failed, timed_out };
  Status status;
  std::string reason;  // Unless it is right.
  machine::Tally counts;

  bool is_right() const { return status == Status::right; }
  const char* status_name() const {
    return std::array{"right", "wrong", "failed", "timed out"}[size_t(status)];
  }
};

struct Row {
  std::string program;
  std::vector<Score> scores;  // By setting.

  // Of its instructions to those of the first setting.
  std::optional<double> ratio(size_t setting) const {
    if (!scores[setting].is_right() || !scores[0].is_right()) return std::nullopt;
    return double(scores[setting].counts.instructions()) / double(scores[0].counts.instructions());
  }
};

struct Scores {
  std::vector<std::string> settings;
  std::vector<Row> rows;
  std::vector<std::pair<std::string, std::string>> left_out;  // The programs that do not run at all, and why.

  size_t mistakes(size_t setting) const {
    return std::ranges::count_if(rows, [&](const Row& row) { return !row.scores[setting].is_right(); });
  }

  std::optional<machine::Tally> total(size_t setting) const {
    if (rows.empty() || mistakes(setting) > 0) return std::nullopt;
    machine::Tally sum;
    for (const Row& row : rows) sum.add(row.scores[setting].counts);
    return sum;
  }

  // Geometric: of the instructions of machine code, or else of those that are emitted for them.
  std::optional<double> mean(size_t setting, bool of_emitted = false) const {
    if (!total(setting)) return std::nullopt;
    double logarithms = 0;
    for (const Row& row : rows) {
      const machine::Tally& counts = row.scores[setting].counts;
      logarithms += std::log(double(of_emitted ? counts[machine::Work::emitted] : counts.instructions()));
    }
    return std::exp(logarithms / double(rows.size()));
  }

  // Of its mean to the first setting's.
  std::optional<double> ratio(size_t setting, bool of_emitted = false) const {
    if (!mean(setting) || !mean(0)) return std::nullopt;
    return *mean(setting, of_emitted) / *mean(0, of_emitted);
  }
};

// The total in a file that `miser run --count` wrote. Nothing if there is no file.
std::optional<machine::Tally> read_total(const std::string& path);

// Each has a title and a heading: the programs, the settings, and any runs that went wrong.
std::vector<std::pair<std::string, Columns>> tables_of(const Scores& scores);
std::string to_text(const Scores& scores);
std::string to_csv(const Scores& scores);
std::string to_page(const Scores& scores);

}  // namespace miser::score
