// Runs another program, without a shell.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace miser {

struct Command {
  std::vector<std::string> words;    // The program, which is looked for on the PATH, then its arguments.
  std::optional<std::string> input;  // None: it reads this process's standard input.
  bool captures_errors = true;       // If not, it writes them where this process does.
  std::string directory;             // Where it starts. Empty: here.
};

struct Outcome {
  int status = 0;  // As a shell gives it: 128 plus the number of a signal that killed it.
  std::string output;
  std::string errors;
};

// Waits for it to end. Throws a Failure if it cannot be started.
Outcome run_command(const Command& command);

// Splits at blanks, except inside '...' or "...". No shell sees a command, so nothing else is special.
std::vector<std::string> words_of_command(const std::string& command);

}  // namespace miser
