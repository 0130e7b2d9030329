// Reading and writing whole files. Each throws a Failure that names the file and the cause.
#pragma once

#include <csignal>
#include <string>
#include <string_view>

namespace miser {

std::string read_file(const std::string& path);

// Readers see the old contents or all of the new, never a part.
void write_file(const std::string& path, std::string_view contents, bool executable = false);

// To standard output.
void write_output(std::string_view text);

// While one lives, Ctrl-C and its kin wait, so that destructors can remove temporary files first.
class DeferredInterrupts {
 public:
  DeferredInterrupts();
  ~DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;

 private:
  sigset_t before_;
};

// Removed with its contents when it goes out of scope, even after Ctrl-C.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

  const std::string& path() const { return path_; }
  std::string operator/(std::string_view name) const { return path_ + "/" + std::string(name); }

 private:
  DeferredInterrupts deferred_;
  std::string path_;
};

}  // namespace miser
