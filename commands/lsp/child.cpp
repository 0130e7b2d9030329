#include "commands/lsp/child.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "support/failure.h"

namespace miser::lsp {
namespace {

Json answer_or_failure(const std::function<Json(const Json&)>& answer, const Json& question) try {
  return answer(question);
} catch (const Failure& failure) {
  return {{"failure", failure.what()}};
} catch (const std::bad_alloc&) {
  return {{"failure", "out of memory"}};
} catch (const std::exception& bug) {
  return {{"failure", fmt::format("this is a bug in Miser: {}", bug.what())}};
}

[[noreturn]] void serve_parent(int input, int output, const std::function<Json(const Json&)>& answer) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  std::signal(SIGTERM, SIG_DFL);
  std::signal(SIGPIPE, SIG_DFL);
  // The editor's streams are the server's alone.
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  for (Inbox questions(input); questions.receive();) {
    while (std::optional<Json> question = questions.next())
      send_message(output, answer_or_failure(answer, *question));
  }
  _exit(0);
}

}  // namespace

Child::Child(const std::function<Json(const Json&)>& answer) {
  int down[2] = {-1, -1}, up[2] = {-1, -1};
  if (pipe2(down, O_CLOEXEC) != 0 || pipe2(up, O_CLOEXEC) != 0 || (process_ = fork()) < 0) {
    std::string cause = std::strerror(errno);
    for (int descriptor : {down[0], down[1], up[0], up[1]}) close(descriptor);
    throw Failure(fmt::format("cannot start a process: {}", cause));
  }
  close(process_ == 0 ? down[1] : down[0]);
  close(process_ == 0 ? up[0] : up[1]);
  if (process_ == 0) serve_parent(down[0], up[1], answer);
  questions_ = down[1];
  answers_ = Inbox(up[0]);
}

// A child that has temporary files holds the signal back until it has removed them, so this does not wait.
Child::~Child() {
  static std::vector<pid_t> stopping;
  kill(process_, SIGTERM);
  close(questions_);
  close(answers_.descriptor());
  stopping.push_back(process_);
  std::erase_if(stopping, [](pid_t process) { return waitpid(process, nullptr, WNOHANG) != 0; });
}

void Child::ask(const Json& question) const { send_message(questions_, question); }

std::optional<Json> Child::receive() {
  bool is_alive = answers_.receive();
  std::optional<Json> answer = answers_.next();
  if (answer ? answer->is_object() : is_alive) return answer;
  return Json{{"failure", "the compiler crashed, which is a bug in Miser"}};
}

}  // namespace miser::lsp
