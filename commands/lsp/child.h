// A copy of the server that does one job. The server itself runs no part of the compiler, so it survives a
// crash there, and can cancel any work at once.
#pragma once

#include <sys/types.h>

#include <functional>

#include "commands/lsp/messages.h"

namespace miser::lsp {

class Child {
 public:
  // In the new process, gives each message to `answer`, and sends back the result. An exception is sent as
  // {"failure": TEXT}. The process sees the server's memory as it is now.
  explicit Child(const std::function<Json(const Json&)>& answer);
  ~Child();  // Stops it.
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  void ask(const Json& question) const;  // Only once the one before has been answered.
  int descriptor() const { return answers_.descriptor(); }
  // Call it when descriptor() has input. Gives nothing until the answer is whole, and a failure after a
  // crash.
  std::optional<Json> receive();

 private:
  pid_t process_ = 0;
  int questions_ = -1;
  Inbox answers_{-1};
};

}  // namespace miser::lsp
