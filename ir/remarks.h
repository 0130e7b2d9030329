// What a pass says of its own work: counters for `--stats`, and remarks at source lines for `--remarks`.
#pragma once

#include <fmt/core.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ir/graph.h"

namespace miser {

using Counters = std::map<std::string_view, size_t>;

struct Remark {
  bool is_done;  // Or else the pass declined.
  FunctionId function;
  Origin origin;
  std::string message;
};

// The runner makes one for each step. Nothing is kept, or formatted, unless the user has asked for it.
struct Remarks {
  Counters* counters = nullptr;
  bool are_wanted = false;  // Test this before working out a reason that is costly.
  FunctionId function;      // A pass over the whole program sets it as it goes.
  std::vector<Remark> all;

  void count(std::string_view counter, size_t amount = 1) const {
    if (counters != nullptr && amount > 0) (*counters)[counter] += amount;
  }

  // Counts a change, and describes it.
  template <class... Args>
  void done(std::string_view counter, Origin origin, fmt::format_string<Args...> text, Args&&... args) {
    count(counter);
    if (are_wanted) all.push_back({true, function, origin, fmt::format(text, std::forward<Args>(args)...)});
  }

  // A later step may succeed after all, so only a pass's last step on a function is heard.
  template <class... Args>
  void declined(Origin origin, fmt::format_string<Args...> text, Args&&... args) {
    if (are_wanted) all.push_back({false, function, origin, fmt::format(text, std::forward<Args>(args)...)});
  }
};

}  // namespace miser
