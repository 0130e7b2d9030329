#include "driver/survey/jobs.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <list>
#include <optional>
#include <thread>
#include <utility>

#include "support/failure.h"
#include "support/files.h"

namespace miser::survey {
namespace {

constexpr double grace_seconds = 2;  // For an audit to write what it has counted.
constexpr std::chrono::milliseconds polling_interval{5};

// In a process group of its own, so that what it starts can be stopped with it.
pid_t spawn_group(const Job& job) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, job.input_path.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, job.errors_path.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);

  std::vector<char*> words;
  for (const std::string& word : job.words) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  pid_t child = 0;
  int error = posix_spawn(&child, words.front(), &actions, &attributes, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error == 0) return child;
  throw Failure(fmt::format("cannot run `{}` with the input {}: {}", words.front(), job.input_path,
                            std::strerror(error)));
}

class RunningJob {
 public:
  RunningJob(size_t job_index, const Job& job) : index(job_index), leader_(spawn_group(job)) {}
  RunningJob(const RunningJob&) = delete;
  RunningJob& operator=(const RunningJob&) = delete;
  // The leader is reaped last: until then no other group can be given its number.
  ~RunningJob() {
    kill(-leader_, SIGKILL);
    waitpid(leader_, nullptr, 0);
  }

  // Nothing while it still runs.
  std::optional<Ending> poll(double time_limit) {
    double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    siginfo_t end{};
    waitid(P_PID, leader_, &end, WEXITED | WNOHANG | WNOWAIT);
    if (end.si_pid != 0)
      return Ending{end.si_status + (end.si_code == CLD_EXITED ? 0 : 128), is_late_, seconds};
    if (seconds > time_limit && !std::exchange(is_late_, true)) kill(leader_, SIGTERM);
    if (seconds > time_limit + grace_seconds) kill(-leader_, SIGKILL);
    return std::nullopt;
  }

  const size_t index;

 private:
  pid_t leader_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool is_late_ = false;
};

// A deferred signal is pending even if it is ignored, as SIGHUP is under nohup.
bool is_interrupted() {
  sigset_t pending;
  sigpending(&pending);
  for (int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    struct sigaction action;
    sigaction(number, nullptr, &action);
    if (sigismember(&pending, number) == 1 && action.sa_handler != SIG_IGN) return true;
  }
  return false;
}

}  // namespace

void run_jobs(const std::vector<Job>& jobs, size_t at_once, double time_limit,
              const std::function<void(size_t, Ending)>& on_end) {
  DeferredInterrupts deferred;
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, there would be no child to wait for.
  std::list<RunningJob> running;
  for (size_t next = 0; next < jobs.size() || !running.empty();) {
    for (; next < jobs.size() && running.size() < at_once; ++next) running.emplace_back(next, jobs[next]);
    std::this_thread::sleep_for(polling_interval);
    if (is_interrupted()) throw Failure("the survey was interrupted");
    running.remove_if([&](RunningJob& job) {
      std::optional<Ending> ending = job.poll(time_limit);
      if (ending) on_end(job.index, *ending);
      return ending.has_value();
    });
  }
}

}  // namespace miser::survey
