// Runs programs side by side, each within a time limit.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace miser::survey {

struct Ending {
  int status = 0;  // As a shell gives it.
  bool is_late = false;
  double seconds = 0;
  uint64_t output_hash = 0;  // Of its standard output, which may be too long to keep.
};

// One program under one setting.
struct Job {
  size_t program;
  size_t setting;
  std::vector<std::string> words;  // Miser's path, then its arguments.
  std::string input_path;
  std::string report_path;
  std::string errors_path;
};

using OnEnd = std::function<void(const Job&, Ending)>;

// Calls `on_end` for each job as it ends. A late job gets SIGTERM, and soon after that SIGKILL.
// Ctrl-C kills them all and throws; the signal stays pending while the caller defers it.
void run_jobs(const std::vector<Job>& jobs, size_t at_once, double time_limit, const OnEnd& on_end);

}  // namespace miser::survey
