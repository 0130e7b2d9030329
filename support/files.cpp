#include "support/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "support/failure.h"

namespace miser {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void fail(std::string_view action, std::string_view path) {
  throw Failure(fmt::format("cannot {} {}: {}", action, path, std::strerror(errno)));
}

bool write_all(std::FILE* file, std::string_view contents) {
  return file != nullptr && std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() &&
         std::fflush(file) == 0;
}

mode_t permissions_of_new_file(bool executable) {
  mode_t mask = umask(0);
  umask(mask);
  return (executable ? 0777 : 0666) & ~mask;
}

}  // namespace

std::string read_file(const std::string& path) {
  File file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) fail("read", path);
  std::string contents;
  char chunk[1 << 16];
  while (size_t count = std::fread(chunk, 1, sizeof chunk, file.get())) contents.append(chunk, count);
  if (std::ferror(file.get()) != 0) fail("read", path);
  return contents;
}

void write_file(const std::string& path, std::string_view contents, bool executable) {
  // A device, a pipe or a link such as /dev/stdout must be written through, not replaced.
  struct stat existing {};
  if (lstat(path.c_str(), &existing) == 0 && !S_ISREG(existing.st_mode)) {
    File file(std::fopen(path.c_str(), "wbe"), std::fclose);
    if (!write_all(file.get(), contents)) fail("write", path);
    if (executable && std::filesystem::is_regular_file(path))
      fchmod(fileno(file.get()), permissions_of_new_file(true));
    return;
  }

  DeferredInterrupts deferred;
  std::string draft = path + ".XXXXXX";
  int descriptor = mkostemp(draft.data(), O_CLOEXEC);
  if (descriptor < 0) fail("write", path);
  File file(fdopen(descriptor, "wb"), std::fclose);
  if (write_all(file.get(), contents) && fchmod(descriptor, permissions_of_new_file(executable)) == 0 &&
      std::rename(draft.c_str(), path.c_str()) == 0) {
    return;
  }
  int cause = errno;
  unlink(draft.c_str());
  errno = cause;
  fail("write", path);
}

void write_output(std::string_view text) {
  if (!write_all(stdout, text)) fail("write", "standard output");
}

DeferredInterrupts::DeferredInterrupts() {
  sigset_t interrupts;
  sigemptyset(&interrupts);
  for (int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) sigaddset(&interrupts, signal);
  sigprocmask(SIG_BLOCK, &interrupts, &before_);
}

DeferredInterrupts::~DeferredInterrupts() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

TemporaryDirectory::TemporaryDirectory() {
  const char* chosen = std::getenv("TMPDIR");
  std::filesystem::path parent = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  path_ = std::filesystem::absolute(parent) / "miser-XXXXXX";
  if (mkdtemp(path_.data()) == nullptr) fail("use the temporary directory ($TMPDIR)", parent.string());
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace miser
