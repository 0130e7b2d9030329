// The work that each program did under each setting. A run that is not right has no counts, and a setting
// with such a run has no totals and no mean: so a wrong program can never look like a fast one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backend/costs.h"

namespace miser::score {

struct Score {
  enum class Status : uint8_t { right, wrong, failed, timed_out };
  Status status;
  std::string reason;  // Unless it is right.
  machine::Tally counts;

  bool is_right() const { return status == Status::right; }
  const char* status_name() const;
};

struct Row {
  std::string program;
  std::vector<Score> scores;  // By setting.

  std::optional<double> ratio(size_t setting) const;  // Of its instructions to those of the first setting.
};

struct Scores {
  std::vector<std::string> settings;
  std::vector<Row> rows;
  std::vector<std::pair<std::string, std::string>> left_out;  // The programs that do not run at all, and why.

  size_t mistakes(size_t setting) const;
  std::optional<machine::Tally> total(size_t setting) const;
  // Geometric: of the instructions of machine code, or else of those that are emitted for them.
  std::optional<double> mean(size_t setting, bool of_emitted = false) const;
  std::optional<double> ratio(size_t setting,
                              bool of_emitted = false) const;  // Of its mean to the first setting's.
};

}  // namespace miser::score
