#include "driver/toolchain.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "driver/stopwatch.h"
#include "support/failure.h"
#include "support/process.h"
#include "support/spawn.h"

namespace miser {
namespace {

namespace fs = std::filesystem;

void run_tool(const Command& command, std::string_view packages) {
  Outcome outcome;
  try {
    outcome = run_command(command);
  } catch (const Failure& failure) {
    throw Failure(fmt::format("{}\nMaking an executable needs it. On Debian: apt install {}", failure.what(),
                              packages));
  }
  if (outcome.status == 0) return;
  throw Failure(fmt::format("`{}` failed with status {}:\n{}On Debian, this step needs the packages: {}",
                            command.words.front(), outcome.status, outcome.errors, packages));
}

int open_linked_executable(const Compilation& compilation) {
  TemporaryDirectory scratch;
  return open(link_executable(compilation, scratch).c_str(), O_RDONLY | O_CLOEXEC);
}

}  // namespace

// The build tree and an installation have the same shape.
std::string runtime_file(const std::string& name) {
  fs::path path = fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib" / name;
  if (!fs::exists(path))
    throw Failure(fmt::format("Miser's runtime is missing: there is no {}", path.string()));
  return path;
}

std::string link_executable(const Compilation& compilation, const TemporaryDirectory& scratch) {
  Stopwatch stopwatch(compilation.options.times_passes);
  std::string object = scratch / "program.o";
  std::string executable = scratch / "program";
  run_tool({{"as", "--64", "-o", object}, compilation.assembly}, "binutils");
  stopwatch.lap("assemble");
  run_tool({{"cc", "-fno-use-linker-plugin", std::string("-fuse-ld=") + MISER_LINKER, "-o", executable,
             object, runtime_file("libmiser_runtime.a"), "-l:libgc.a", "-lm"},
            ""},
           "gcc libgc-dev");
  stopwatch.lap("link");
  return executable;
}

void become_program(const Compilation& compilation) {
  int executable = open_linked_executable(compilation);
  fexecve(executable, argument_vector(program_words(compilation.options)).data(), environ);
  throw Failure(fmt::format("{}: {}", cannot_start_program, std::strerror(errno)));
}

std::string default_program_name(const Options& options) { return fs::path(options.files.back()).stem(); }

std::vector<std::string> program_words(const Options& options) {
  std::vector<std::string> words{default_program_name(options)};
  words.insert(words.end(), options.program_arguments.begin(), options.program_arguments.end());
  return words;
}

}  // namespace miser
