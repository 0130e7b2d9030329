#include "support/process.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "support/failure.h"
#include "support/spawn.h"

namespace miser {
namespace {

// Stands for a standard stream. Unlike a pipe it never fills, so neither side can block the other.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view contents = {}) : descriptor_(memfd_create("miser", MFD_CLOEXEC)) {
    if (descriptor_ < 0) throw Failure(fmt::format("cannot make a file in memory: {}", std::strerror(errno)));
    for (size_t done = 0; done < contents.size();) {  // Only the write after a short one says what is wrong.
      ssize_t count = pwrite(descriptor_, contents.data() + done, contents.size() - done, off_t(done));
      if (count < 0) throw Failure(fmt::format("cannot write a file in memory: {}", std::strerror(errno)));
      done += count;
    }
  }
  ~MemoryFile() { close(descriptor_); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  int descriptor() const { return descriptor_; }
  std::string contents() const {
    std::string text(lseek(descriptor_, 0, SEEK_END), '\0');
    text.resize(std::max<ssize_t>(0, pread(descriptor_, text.data(), text.size(), 0)));
    return text;
  }

 private:
  int descriptor_;
};

}  // namespace

Outcome run_command(const Command& command) {
  MemoryFile input(command.input ? std::string_view(*command.input) : "");
  MemoryFile output;
  MemoryFile errors;
  Spawner spawner;
  if (command.input) spawner.connect(STDIN_FILENO, input.descriptor());
  spawner.connect(STDOUT_FILENO, output.descriptor());
  if (command.captures_errors) spawner.connect(STDERR_FILENO, errors.descriptor());
  if (!command.directory.empty()) spawner.start_in(command.directory);
  const std::string& program = command.words.front();
  pid_t child = spawner.start(program, command.words, fmt::format("cannot run `{}`", program));

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return {shell_status(status), output.contents(), errors.contents()};
}

std::vector<std::string> words_of_command(const std::string& command) {
  std::vector<std::string> words;
  bool is_in_word = false;
  char quote = 0;
  for (char c : command) {
    if (quote == 0 && (c == ' ' || c == '\t' || c == '\n')) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    if (quote == 0 && (c == '\'' || c == '"')) {
      quote = c;
    } else if (c == quote) {
      quote = 0;
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) throw Failure(fmt::format("the command `{}` has a quote that is not closed", command));
  if (words.empty()) throw Failure("the command is empty");
  return words;
}

}  // namespace miser
