// Starts a process and leaves it running. To run one to its end, see process.h.
#pragma once

#include <spawn.h>

#include <string>
#include <string_view>
#include <vector>

namespace miser {

// The child takes every signal, even those that this process is deferring.
class Spawner {
 public:
  Spawner();
  ~Spawner();
  Spawner(const Spawner&) = delete;
  Spawner& operator=(const Spawner&) = delete;

  // A standard stream that is not named here stays this process's.
  void connect(int stream, int descriptor);
  void open(int stream, const std::string& path, int flags);

  void start_in(const std::string& directory);
  void lead_a_group();  // So that what it starts can be stopped with it.

  // A `program` with no slash is looked for on the PATH. Throws a Failure that adds the cause to `complaint`.
  pid_t start(const std::string& program, const std::vector<std::string>& words,
              std::string_view complaint) const;

 private:
  posix_spawn_file_actions_t actions_;
  posix_spawnattr_t attributes_;
};

// The words as C's `argv`, which points into them.
std::vector<char*> argument_vector(const std::vector<std::string>& words);

// From what `waitpid` gives: the exit status, or 128 plus the number of the signal that killed it.
int shell_status(int wait_status);

}  // namespace miser
