// A survey's results, for people and as CSV.
#pragma once

#include "commands/survey/corpus.h"
#include "commands/survey/results.h"

namespace miser::survey {

struct Findings {
  std::vector<std::string> settings;
  std::vector<Subject> programs;
  std::vector<std::vector<Result>> results;  // By program, then by setting.
};

// The totals, the verdicts that differ, the contradictions, the runs that differ, and the audits that did not
// finish.
std::string to_text(const Findings& findings);

// A row for each program and setting.
std::string to_csv(const Findings& findings);

bool has_contradiction(const Findings& findings);

}  // namespace miser::survey
