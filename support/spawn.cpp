#include "support/spawn.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "support/failure.h"

namespace miser {

Spawner::Spawner() {
  posix_spawn_file_actions_init(&actions_);
  posix_spawnattr_init(&attributes_);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes_, &none);
  posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETSIGMASK);
}

Spawner::~Spawner() {
  posix_spawn_file_actions_destroy(&actions_);
  posix_spawnattr_destroy(&attributes_);
}

void Spawner::connect(int stream, int descriptor) {
  posix_spawn_file_actions_adddup2(&actions_, descriptor, stream);
}

void Spawner::open(int stream, const std::string& path, int flags) {
  posix_spawn_file_actions_addopen(&actions_, stream, path.c_str(), flags, S_IRUSR | S_IWUSR);
}

void Spawner::start_in(const std::string& directory) {
  posix_spawn_file_actions_addchdir_np(&actions_, directory.c_str());
}

void Spawner::lead_a_group() {
  posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
}

pid_t Spawner::start(const std::string& program, const std::vector<std::string>& words,
                     std::string_view complaint) const {
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, there would be no child to wait for.
  pid_t child = 0;
  int error =
      posix_spawnp(&child, program.c_str(), &actions_, &attributes_, argument_vector(words).data(), environ);
  if (error != 0) throw Failure(fmt::format("{}: {}", complaint, std::strerror(error)));
  return child;
}

std::vector<char*> argument_vector(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

int shell_status(int wait_status) {
  constexpr int killed_by_signal = 128;
  return WIFSIGNALED(wait_status) ? killed_by_signal + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

}  // namespace miser
