#include "support/process.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "support/failure.h"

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
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (command.input) posix_spawn_file_actions_adddup2(&actions, input.descriptor(), STDIN_FILENO);
  if (command.captures_output) posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  if (command.captures_errors) posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  if (!command.directory.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.directory.c_str());

  // The child takes the interrupts that this process may be deferring.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  std::vector<char*> words;
  for (const std::string& word : command.words) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  pid_t child = 0;
  int error = posix_spawnp(&child, words.front(), &actions, &attributes, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw Failure(fmt::format("cannot run `{}`: {}", words.front(), std::strerror(error)));

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output.contents(),
          errors.contents()};
}

}  // namespace miser
