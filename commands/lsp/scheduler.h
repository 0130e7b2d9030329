// Decides what the two children do next, and keeps each request until it can be answered.
//
// One child checks the file that was edited last, and answers questions about it. When it is up to date, the
// other checks the whole program. An edit stops that one at once.
#pragma once

#include <chrono>
#include <deque>
#include <set>

#include "commands/lsp/child.h"
#include "commands/lsp/findings.h"
#include "commands/lsp/replies.h"
#include "driver/options.h"

namespace miser::lsp {

class Scheduler {
 public:
  Scheduler(const Workspace& workspace, const Options& options, Findings& findings)
      : workspace_(workspace), options_(options), findings_(findings) {}

  void on_edit(const std::string& path);
  // After any other change: a file is opened, saved or closed, or something has happened to a folder.
  void on_change(const std::string& path = {});

  void add(Request request);
  void withdraw(const std::function<bool(const Request&)>& is_meant, ErrorCode code, std::string_view why);
  bool owes_answers() const { return !queries_.empty() || !hint_requests_.empty() || !unchecked_.empty(); }

  // Gives work to each idle child. Then waits until one answers, or `input` can be read, and says if it can.
  bool wait(int input);

 private:
  enum class Task : uint8_t { none, check, outdated_check, query, withdrawn_query };

  void outdate(const std::string& path);
  void stop_checker();
  void feed_checker();
  void start_program_check();
  void take_from_checker(const Json& answer);
  void take_from_program(Json answer);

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
