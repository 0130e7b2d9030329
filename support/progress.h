// Says what a long build is doing, on one line of the terminal.
#pragma once

#include <cstddef>
#include <string_view>

namespace miser {

// Shows a step for as long as it lives, if standard error is a terminal and the command has already been
// slow. Nothing else should be printed meanwhile.
class Progress {
 public:
  explicit Progress(std::string_view step, size_t done = 0, size_t total = 0);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  static void turn_off();  // For options that print between the steps' starts and ends.

 private:
  bool is_shown_ = false;
};

}  // namespace miser
