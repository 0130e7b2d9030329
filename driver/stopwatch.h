// Times the stages of a compilation, for --time-passes.
#pragma once

#include <fmt/core.h>

#include <chrono>
#include <string_view>

namespace miser {

class Stopwatch {
 public:
  explicit Stopwatch(bool prints) : prints_(prints) {}

  // Prints the time since the last lap on standard error.
  void lap(std::string_view name) {
    Clock::time_point now = Clock::now();
    std::chrono::duration<double, std::milli> elapsed = now - start_;
    if (prints_) fmt::print(stderr, "{:>10.2f} ms  {}\n", elapsed.count(), name);
    start_ = now;
  }

 private:
  using Clock = std::chrono::steady_clock;
  bool prints_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace miser
