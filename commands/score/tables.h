// Scores as tables, for people and as CSV.
#pragma once

#include "commands/score/scores.h"

namespace miser::score {

using Cells = std::vector<std::string>;

struct TitledTable {
  std::string title;
  std::string alignment;    // As for Columns.
  std::vector<Cells> rows;  // The first is the heading.
};

// The programs, the settings, and any runs that went wrong.
std::vector<TitledTable> tables_of(const Scores& scores);

std::string to_text(const Scores& scores);

// A row for each program and setting.
std::string to_csv(const Scores& scores);

}  // namespace miser::score
