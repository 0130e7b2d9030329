// Times the stages of a compilation, for --time-passes.
#pragma once

#include <fmt/core.h>

#include <chrono>
#include <string_view>

namespace miser {

// One that is off does not even read the clock.
class Stopwatch {
 public:
  explicit Stopwatch(bool is_on) : is_on_(is_on) {}

  // Since the last lap.
  double milliseconds() const { return std::chrono::duration<double, std::milli>(now() - start_).count(); }

  // Prints that time on standard error, and starts again.
  void lap(std::string_view name) {
    if (is_on_) fmt::print(stderr, "{:>10.2f} ms  {}\n", milliseconds(), name);
    start_ = now();
  }

  // Prints a part of the last lap.
  void print_part(std::string_view name, double milliseconds) const {
    if (is_on_) fmt::print(stderr, "{:>10.2f} ms    {}\n", milliseconds, name);
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point now() const { return is_on_ ? Clock::now() : Clock::time_point(); }

  bool is_on_;
  Clock::time_point start_ = now();
};

}  // namespace miser
