#include "support/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace miser {
namespace {

constexpr std::chrono::seconds patience{1};
const auto command_start = std::chrono::steady_clock::now();
bool is_progress_wanted = true;

bool can_erase_a_line() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace

Progress::Progress(std::string_view step, size_t done, size_t total)
    : is_shown_(is_progress_wanted && std::chrono::steady_clock::now() - command_start > patience &&
                can_erase_a_line()) {
  if (!is_shown_) return;
  std::string count = total > 0 ? fmt::format("[{}/{}] ", done + 1, total) : "";
  // It is cut short, since a line that wraps cannot be erased.
  std::fputs(fmt::format("\r\33[Kmiser: {}{:.56}", count, step).c_str(), stderr);
}

Progress::~Progress() {
  if (is_shown_) std::fputs("\r\33[K", stderr);
}

void Progress::turn_off() { is_progress_wanted = false; }

}  // namespace miser
