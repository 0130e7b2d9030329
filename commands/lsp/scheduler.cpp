#include "commands/lsp/scheduler.h"

#include <poll.h>

#include "commands/lsp/file_checker.h"
#include "commands/lsp/program_check.h"

namespace miser::lsp {
namespace {

// The type checker frees nothing, so its process is replaced after this much source.
constexpr size_t most_checked_bytes = 1'000'000;
constexpr std::chrono::seconds longest_task{3};  // Then it may be stuck, so an edit does not wait for it.

}  // namespace

// ---- Events ----

void Scheduler::on_edit(const std::string& path) {
  bool is_stuck = task_ != Task::none && std::chrono::steady_clock::now() - task_start_ > longest_task;
  if (path != checker_path_ || is_stuck) stop_checker();
  if (task_ == Task::check) task_ = Task::outdated_check;
  if (path != last_edited_) order_.clear();
  withdraw([&](const Request& request) { return request.path == path; }, ErrorCode::content_modified,
           "the file has changed");
  findings_.outdate(path);
  outdate(path);
}

void Scheduler::on_change(const std::string& path) {
  stop_checker();
  order_.clear();
  auto is_closed = [&](const std::string& file) { return !workspace_.documents.contains(file); };
  std::erase_if(unchecked_, is_closed);
  withdraw([&](const Request& request) { return is_closed(request.path); }, ErrorCode::content_modified,
           "the file has been closed");
  findings_.outdate();
  outdate(path.empty() ? last_edited_ : path);
}

void Scheduler::outdate(const std::string& path) {
  program_check_.reset();
  if (!workspace_.documents.contains(path)) return;
  last_edited_ = path;
  if (!project::is_generators_input(path)) unchecked_.insert(path);
}

void Scheduler::add(Request request) {
  if (!workspace_.documents.contains(request.path) || project::is_generators_input(request.path)) {
    respond(request.id, nullptr);
  } else if (request.method != "textDocument/inlayHint") {
    queries_.push_back(std::move(request));
  } else if (findings_.has_verdicts(request.path)) {
    respond(request.id, findings_.inlay_hints(request));
  } else {
    hint_requests_.push_back(std::move(request));
  }
}

void Scheduler::withdraw(const std::function<bool(const Request&)>& is_meant, ErrorCode code,
                         std::string_view why) {
  if (task_ == Task::query && is_meant(queries_.front())) task_ = Task::withdrawn_query;
  for (std::deque<Request>* requests : {&queries_, &hint_requests_}) {
    for (const Request& request : *requests) {
      if (is_meant(request)) refuse(request.id, code, why);
    }
    std::erase_if(*requests, is_meant);
  }
}

bool Scheduler::wait(int input) {
  feed_checker();
  start_program_check();
  pollfd streams[] = {{input, POLLIN},
                      {checker_ ? checker_->descriptor() : -1, POLLIN},
                      {program_check_ ? program_check_->descriptor() : -1, POLLIN}};
  if (poll(streams, std::size(streams), -1) <= 0) return false;
  if (auto answer = streams[1].revents != 0 ? checker_->receive() : std::nullopt) take_from_checker(*answer);
  if (auto answer = streams[2].revents != 0 ? program_check_->receive() : std::nullopt)
    take_from_program(std::move(*answer));
  return streams[0].revents != 0;
}

// ---- The quick check ----

void Scheduler::stop_checker() {
  checker_.reset();
  checker_path_.clear();
  task_ = Task::none;
}

void Scheduler::feed_checker() {
  if (task_ != Task::none || (queries_.empty() && unchecked_.empty())) return;
  std::string path = unchecked_.contains(last_edited_) ? last_edited_
                     : queries_.empty()                ? *unchecked_.begin()
                                                       : queries_.front().path;
  task_start_ = std::chrono::steady_clock::now();
  if (path == checker_path_ && !unchecked_.contains(path)) {
    task_ = Task::query;
    return checker_->ask({{"method", queries_.front().method}, {"position", queries_.front().where}});
  }
  if (path != checker_path_ || checked_bytes_ > most_checked_bytes) {
    FileChecker checker(workspace_, options_, checker_path_ = path);
    checker_.emplace([&](const Json& question) { return checker.answer(question); });
    checked_bytes_ = 0;
  }
  const std::string& text = workspace_.documents.at(path).text;
  checked_bytes_ += text.size();
  task_ = Task::check;
  checker_->ask({{"text", text}});
}

void Scheduler::take_from_checker(const Json& answer) {
  Task task = std::exchange(task_, Task::none);
  std::string path = checker_path_;
  if (task == Task::check && unchecked_.erase(path) > 0) {
    findings_.take_file_check(path, answer);
    if (Json uses = answer.value("uses", Json()); path == last_edited_ && uses != uses_) {
      uses_ = uses;
      order_.clear();
    }
  }
  if (answer.contains("failure")) {
    stop_checker();
    if (task != Task::check && task != Task::query) return;
    auto needs_checker = [&](const Request& request) {
      return request.path == path && request.method != "textDocument/inlayHint";
    };
    withdraw(needs_checker, ErrorCode::request_failed, answer["failure"].get<std::string>());
  } else if (task == Task::query) {
    respond(queries_.front().id, findings_.result_of(queries_.front(), answer["result"]));
    queries_.pop_front();
  }
}

// ---- The whole program ----

void Scheduler::start_program_check() {
  if (program_check_ || !unchecked_.empty()) return;
  program_path_.clear();
  for (const auto& [path, document] : workspace_.documents) {
    if (!findings_.has_verdicts(path) && (program_path_.empty() || path == last_edited_))
      program_path_ = path;
  }
  if (program_path_.empty()) return;
  program_check_.emplace([&](const Json&) {
    return check_program(workspace_, options_, program_path_,
                         program_path_ == last_edited_ ? order_ : std::vector<std::string>());
  });
  program_check_->ask(Json::object());
}

void Scheduler::take_from_program(Json answer) {
  program_check_.reset();
  if (program_path_ == last_edited_) order_ = answer.value("order", std::vector<std::string>());
  findings_.take_program_check(program_path_, std::move(answer));
  for (Request& request : std::exchange(hint_requests_, {})) add(std::move(request));
}

}  // namespace miser::lsp
