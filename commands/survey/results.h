// What one audit found, boiled down to a class for each function.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "commands/survey/trials.h"

namespace miser::survey {

// By the paths that return, `nor`. Only a contradiction may be about any other.
enum class Standing : uint8_t { proved, top_allocated, top_never_allocated, never_reached, contradicted };
using Tally = std::array<size_t, 5>;  // By Standing.

struct FunctionKey {
  std::string file;
  int line;
  int column;
  std::string name;
  auto operator<=>(const FunctionKey&) const = default;
};

struct Result {
  enum class Status : uint8_t {
    ran,
    cut_short,  // It ran out of time, and its counts are those so far.
    timed_out,  // With no counts.
    rejected,   // The program has errors.
    failed,
  };
  std::string program;
  std::string setting;
  Status status = Status::failed;
  std::string reason;  // Unless it ran to its end.
  std::map<FunctionKey, Standing> functions;
  double analysis_milliseconds = 0;
  Ending ending;
  std::optional<int> exit_status;  // The program's. None after a contradiction, which has its own.

  bool is_measured() const { return status == Status::ran || status == Status::cut_short; }
  void add_to(Tally& tally) const {
    for (const auto& [key, standing] : functions) ++tally[size_t(standing)];
  }
};

// From the two files that `miser audit --time-passes --json=...` wrote.
void read_result(const Job& job, Ending ending, Result& result);

// tables.cpp. They are by program, then by setting.
using Results = std::vector<std::vector<Result>>;
// The totals, the verdicts that differ, the contradictions, the runs that differ, and the audits that did not
// finish.
std::string to_text(const Results& results);
std::string to_csv(const Results& results);
bool has_contradiction(const Results& results);

}  // namespace miser::survey
