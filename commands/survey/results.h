// What one audit found, boiled down to a class for each function.
#pragma once

#include <array>
#include <map>
#include <string>

#include <optional>
#include "commands/survey/jobs.h"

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
  Status status = Status::failed;
  std::string reason;  // Unless it ran to its end.
  std::map<FunctionKey, Standing> functions;
  double analysis_milliseconds = 0;
  double seconds = 0;
  uint64_t output_hash = 0;
  std::optional<int>
      exit_status;  // The program's. None after a contradiction, which has a status of its own.

  bool is_measured() const { return status == Status::ran || status == Status::cut_short; }
  void add_to(Tally& tally) const;
};

// From the two files that `miser audit --time-passes --json=...` wrote.
Result read_result(const std::string& json_path, const std::string& errors_path, Ending ending);

}  // namespace miser::survey
