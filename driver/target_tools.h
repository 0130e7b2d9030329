// What assembles, links and starts the code of one target. For the host, those are the system's own tools.
// For another target they are Debian's cross compiler and qemu-user, and the runtime is in a folder of its
// own.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/failure.h"
#include "support/process.h"

namespace miser {

// For a failure of run_command(): whether installing a package might mend it. None lifts a limit.
bool is_missing_program(const Failure& failure);

struct Tool {
  std::string program;
  std::string packages;  // Debian's, for a message to name.

  // Both throw a Failure, which names the packages if something is missing.
  Outcome run(std::vector<std::string> arguments, std::string input = "") const;
  void require_success(const Outcome& outcome) const;
};

class TargetTools {
 public:
  explicit TargetTools(std::string_view target);

  bool is_host() const;

  Tool assembler() const { return tool("as", "as", "binutils"); }
  Tool archiver() const { return tool("ar", "ar", "binutils"); }
  Tool c_compiler() const { return tool("cc", "gcc", "gcc"); }
  Tool linker() const { return tool("cc", "gcc", "gcc libgc-dev"); }
  Tool emulator() const { return {"qemu-" + processor_, "qemu-user"}; }

  // For the linker. The first throws a Failure if the runtime has not been built.
  std::string runtime() const;
  std::string collector() const;

  // The linker's options for a program that is to run on this machine, and so needs the cross compiler's
  // libc.
  std::vector<std::string> options_to_run_here() const;

 private:
  Tool tool(const char* on_host, const char* across, const char* packages) const;
  std::string cross_packages() const;
  std::string cross_folder() const;

  std::string target_;
  std::string processor_;  // As `uname -m` says it.
};

}  // namespace miser
