// Decides what the two children do next, and keeps each request until it can be answered.
//
// One child checks the file that was edited last, and answers questions about it. When it is up to date, the
// other checks the whole program. An edit stops that one at once.
#pragma once

#include <poll.h>

#include <chrono>
#include <deque>
#include <set>

#include "commands/lsp/child.h"
#include "commands/lsp/file_checker.h"
#include "commands/lsp/findings.h"
#include "commands/lsp/program_check.h"
#include "driver/options.h"

namespace miser::lsp {

class Scheduler {
 public:
  Scheduler(const Workspace& workspace, const Options& options, Findings& findings)
      : workspace_(workspace), options_(options), findings_(findings) {}

  void on_edit(const std::string& path) {
    bool is_stuck = task_ != Task::none && std::chrono::steady_clock::now() - task_start_ > longest_task;
    if (path != checker_path_ || is_stuck) stop_checker();
    if (task_ == Task::check) task_ = Task::outdated_check;
    if (path != last_edited_) order_.clear();
    withdraw([&](const Request& request) { return request.path == path; }, ErrorCode::content_modified,
             "the file has changed");
    findings_.outdate(path);
    outdate(path);
  }

  // After any other change: a file is opened, saved or closed, or something has happened to a folder.
  void on_change(const std::string& path = {}) {
    stop_checker();
    order_.clear();
    auto is_closed = [&](const std::string& file) { return !workspace_.documents.contains(file); };
    std::erase_if(unchecked_, is_closed);
    withdraw([&](const Request& request) { return is_closed(request.path); }, ErrorCode::content_modified,
             "the file has been closed");
    findings_.outdate();
    outdate(path.empty() ? last_edited_ : path);
  }

  void add(Request request) {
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

  void withdraw(const std::function<bool(const Request&)>& is_meant, ErrorCode code, std::string_view why) {
    if (task_ == Task::query && is_meant(queries_.front())) task_ = Task::withdrawn_query;
    for (std::deque<Request>* requests : {&queries_, &hint_requests_}) {
      for (const Request& request : *requests) {
        if (is_meant(request)) refuse(request.id, code, why);
      }
      std::erase_if(*requests, is_meant);
    }
  }

  bool owes_answers() const { return !queries_.empty() || !hint_requests_.empty() || !unchecked_.empty(); }

  // Gives work to each idle child. Then waits until one answers, or `input` can be read, and says if it can.
  bool wait(int input) {
    feed_checker();
    start_program_check();
    pollfd streams[] = {{input, POLLIN},
                        {checker_ ? checker_->descriptor() : -1, POLLIN},
                        {program_check_ ? program_check_->descriptor() : -1, POLLIN}};
    if (poll(streams, std::size(streams), -1) <= 0) return false;
    if (auto answer = streams[1].revents != 0 ? checker_->receive() : std::nullopt)
      take_from_checker(*answer);
    if (auto answer = streams[2].revents != 0 ? program_check_->receive() : std::nullopt)
      take_from_program(std::move(*answer));
    return streams[0].revents != 0;
  }

 private:
  // The type checker frees nothing, so its process is replaced after this much source.
  static constexpr size_t most_checked_bytes = 1'000'000;
  // After this it may be stuck, so an edit does not wait for it.
  static constexpr std::chrono::seconds longest_task{3};

  enum class Task : uint8_t { none, check, outdated_check, query, withdrawn_query };

  void outdate(const std::string& path) {
    program_check_.reset();
    if (!workspace_.documents.contains(path)) return;
    last_edited_ = path;
    if (!project::is_generators_input(path)) unchecked_.insert(path);
  }

  // ---- The quick check ----

  void stop_checker() {
    checker_.reset();
    checker_path_.clear();
    task_ = Task::none;
  }

  void feed_checker() {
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

  void take_from_checker(const Json& answer) {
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

  void start_program_check() {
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

  void take_from_program(Json answer) {
    program_check_.reset();
    if (program_path_ == last_edited_) order_ = answer.value("order", std::vector<std::string>());
    findings_.take_program_check(program_path_, std::move(answer));
    for (Request& request : std::exchange(hint_requests_, {})) add(std::move(request));
  }

  const Workspace& workspace_;
  const Options& options_;
  Findings& findings_;
  std::set<std::string> unchecked_;  // Files whose present text has had no quick check.
  std::deque<Request> queries_, hint_requests_;

  std::optional<Child> checker_;
  std::string checker_path_;
  Task task_ = Task::none;
  std::chrono::steady_clock::time_point task_start_;
  size_t checked_bytes_ = 0;

  std::optional<Child> program_check_;
  std::string program_path_;
  std::string last_edited_;
  // Of the project of that file. It holds until something else changes, or the file uses other modules.
  std::vector<std::string> order_;
  Json uses_;
};

}  // namespace miser::lsp
