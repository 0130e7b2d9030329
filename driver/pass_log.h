// What the runner has seen the passes do, for `--stats`, `--remarks` and `--bisect-limit`.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ir/remarks.h"

namespace miser {

// Of an entry of the table, or of all the members of one name in the entry before.
struct PassStatistics {
  std::string_view pass;
  bool is_member = false;
  size_t steps = 0;
  // Instructions: of the program, or for a member, the sum over the function of each step.
  size_t before = 0;
  size_t after = 0;
  double milliseconds = 0;
  Counters counters;
};

struct LoggedRemark {
  Span span;  // The innermost place in the user's files.
  std::string_view pass;
  bool is_done;
  std::string function;
  std::string message;
  auto operator<=>(const LoggedRemark&) const = default;
};

struct Bisection {
  struct Step {
    std::string_view pass;
    std::string function;  // Empty for the whole program.
  };
  size_t steps = 0;          // The optional ones that were applied.
  std::optional<Step> last;  // Of those.
  std::optional<Step> next;  // The first that was not.
};

struct PassLog {
  std::vector<PassStatistics> statistics;
  std::set<LoggedRemark> done;
  std::map<std::pair<std::string_view, FunctionId>, std::vector<LoggedRemark>> declined;
  Bisection bisection;
};

}  // namespace miser
