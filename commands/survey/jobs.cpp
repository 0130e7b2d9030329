#include "commands/survey/jobs.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <list>
#include <optional>
#include <utility>

#include "support/failure.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/mapped.h"
#include "support/spawn.h"

namespace miser::survey {
namespace {

constexpr double grace_seconds = 2;  // For an audit to write what it has counted.
constexpr int polling_milliseconds = 5;

pid_t spawn_group(const Job& job, int output) {
  Spawner spawner;
  spawner.open(STDIN_FILENO, job.input_path, O_RDONLY);
  spawner.connect(STDOUT_FILENO, output);
  spawner.open(STDERR_FILENO, job.errors_path, O_WRONLY | O_CREAT | O_TRUNC);
  spawner.lead_a_group();
  const std::string& program = job.words.front();
  return spawner.start(program, job.words,
                       fmt::format("cannot run `{}` with the input {}", program, job.input_path));
}

class RunningJob {
 public:
  explicit RunningJob(const Job& started) : job(started) {
    if (pipe2(pipe_, O_CLOEXEC) != 0)
      throw Failure(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
    fcntl(pipe_[0], F_SETFL, O_NONBLOCK);
    leader_ = spawn_group(job, pipe_[1]);
  }
  RunningJob(const RunningJob&) = delete;
  RunningJob& operator=(const RunningJob&) = delete;
  // The leader is reaped last: until then no other group can be given its number.
  ~RunningJob() {
    kill(-leader_, SIGKILL);
    waitpid(leader_, nullptr, 0);
    for (int end : pipe_) close(end);
  }

  pollfd output() const { return {.fd = pipe_[0], .events = POLLIN}; }

  // Nothing while it still runs.
  std::optional<Ending> poll(double time_limit) {
    double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    siginfo_t end{};
    waitid(P_PID, leader_, &end, WEXITED | WNOHANG | WNOWAIT);
    char chunk[1 << 16];  // All that a pipe holds.
    ssize_t count = read(pipe_[0], chunk, sizeof chunk);
    if (count > 0) output_hash_ = hash_bytes({chunk, size_t(count)}, output_hash_);
    if (end.si_pid != 0 && count <= 0)
      return Ending{end.si_status + (end.si_code == CLD_EXITED ? 0 : 128), is_late_, seconds, output_hash_};
    if (seconds > time_limit && !std::exchange(is_late_, true)) kill(leader_, SIGTERM);
    if (seconds > time_limit + grace_seconds) kill(-leader_, SIGKILL);
    return std::nullopt;
  }

  const Job& job;

 private:
  int pipe_[2];
  pid_t leader_;
  uint64_t output_hash_ = hash_bytes("");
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

void run_jobs(const std::vector<Job>& jobs, size_t at_once, double time_limit, const OnEnd& on_end) {
  DeferredInterrupts deferred;

  std::list<RunningJob> running;
  for (size_t next = 0; next < jobs.size() || !running.empty();) {
    for (; next < jobs.size() && running.size() < at_once; ++next) running.emplace_back(jobs[next]);
    std::vector<pollfd> outputs = mapped(running, &RunningJob::output);
    poll(outputs.data(), outputs.size(), polling_milliseconds);
    if (is_interrupted()) throw Failure("interrupted");
    running.remove_if([&](RunningJob& each) {
      std::optional<Ending> ending = each.poll(time_limit);
      if (ending) on_end(each.job, *ending);
      return ending.has_value();
    });
  }
}

}  // namespace miser::survey
