#include "driver/toolchain.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include <map>
#include "driver/c_files.h"
#include "driver/stopwatch.h"
#include "support/failure.h"
#include "support/place.h"
#include "support/progress.h"
#include "support/spawn.h"

namespace miser {
namespace {

namespace fs = std::filesystem;

std::string preferred_folder;

// A linker quotes each symbol that it lacks, as `this' or as 'this'.
void blame_externals(const std::string& errors, const CompiledC& c, const Compilation& compilation) {
  std::map<Span, std::string> faults;
  for (const External& external : compilation.cmm.externals) {
    auto is_quoted = [&](char quote) {
      return errors.find(quote + external.symbol + '\'') != std::string::npos;
    };
    if (!external.declaration.file || (!is_quoted('`') && !is_quoted('\''))) continue;
    faults[external.declaration] =
        fmt::format("\n{}: the external `{}` names `{}`, which neither the runtime nor the C library defines",
                    place_text(external.declaration, compilation.sources), external.name, external.symbol);
  }
  std::string message = "cannot link the program";
  for (const auto& [declaration, fault] : faults) message += fault;
  if (!c.spare_errors.empty()) message += "\nSome C files do not compile:\n" + c.spare_errors;
  if (message.ends_with('\n')) message.pop_back();
  if (!faults.empty()) throw Failure(message);
}

int open_linked_executable(const Compilation& compilation) {
  TemporaryDirectory scratch;
  return open(link_executable(compilation, scratch).c_str(), O_RDONLY | O_CLOEXEC);
}

}  // namespace

Outcome run_tool(const Command& command, std::string_view packages) {
  try {
    return run_command(command);
  } catch (const Failure& failure) {
    throw Failure(fmt::format("{}\nMaking an executable needs it. On Debian: apt install {}", failure.what(),
                              packages));
  }
}

void require_success(const Outcome& outcome, std::string_view tool, std::string_view packages) {
  if (outcome.status == 0) return;
  std::string message = fmt::format("`{}` failed with status {}:\n{}", tool, outcome.status, outcome.errors);
  if (message.ends_with('\n')) message.pop_back();
  bool lacks_users_library = outcome.errors.find("cannot find -l") != std::string::npos &&
                             outcome.errors.find("libgc.a") == std::string::npos;
  if (outcome.errors.find("cannot find") != std::string::npos && !lacks_users_library)
    message += fmt::format("\nOn Debian, this step needs the packages: {}", packages);
  throw Failure(message);
}

void prefer_runtime_folder(std::string folder) { preferred_folder = std::move(folder); }

// The build tree and an installation have the same shape.
std::string runtime_folder() {
  std::error_code ignored;
  if (!preferred_folder.empty() && fs::exists(preferred_folder + "/libmiser_runtime.a", ignored))
    return preferred_folder;
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib";
}

std::string runtime_file(const std::string& name) {
  fs::path path = fs::path(runtime_folder()) / name;
  if (!fs::exists(path))
    throw Failure(fmt::format("Miser's runtime is missing: there is no {}", path.string()));
  return path;
}

std::string link_executable(const Compilation& compilation, const TemporaryDirectory& scratch) {
  Stopwatch stopwatch(compilation.options.times_passes);
  std::string object = scratch / "program.o";
  std::string executable = scratch / "program";
  CompiledC c = compile_c_files(compilation, scratch);
  Progress progress("linking");
  require_success(run_tool({{"as", "--64", "-o", object}, compilation.assembly}, "binutils"), "as",
                  "binutils");
  stopwatch.lap("assemble");
  std::vector<std::string> words{
      "cc", "-fno-use-linker-plugin", std::string("-fuse-ld=") + MISER_LINKER, "-o", executable, object};
  words.insert(words.end(), c.objects.begin(), c.objects.end());
  words.push_back(runtime_file("libmiser_runtime.a"));
  words.insert(words.end(), c.libraries.begin(), c.libraries.end());
  words.insert(words.end(), {"-l:libgc.a", "-lm"});  // The collector comes last: see runtime/allocator.cpp.
  constexpr std::string_view packages = "gcc libgc-dev";
  Outcome linked = run_tool({words, ""}, packages);
  if (linked.status != 0) blame_externals(linked.errors, c, compilation);
  require_success(linked, "cc", packages);
  stopwatch.lap("link");
  return executable;
}

void become_program(const Compilation& compilation) {
  int executable = open_linked_executable(compilation);
  fexecve(executable, argument_vector(program_words(compilation.options)).data(), environ);
  throw Failure(fmt::format("{}: {}", cannot_start_program, std::strerror(errno)));
}

int run_to_end(const std::string& executable, const Options& options) {
  sigset_t awaited;
  sigset_t before;
  sigemptyset(&awaited);
  for (int number : {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaddset(&awaited, number);
  sigprocmask(SIG_BLOCK, &awaited, &before);

  pid_t child = Spawner().start(executable, program_words(options), cannot_start_program);
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    int number = sigwaitinfo(&awaited, nullptr);
    if (number > 0 && number != SIGCHLD) kill(child, number);
  }
  const timespec no_wait{};
  while (sigtimedwait(&awaited, nullptr, &no_wait) > 0) {
    // It was meant for the program, and came as that ended.
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);
  return shell_status(status);
}

std::string default_program_name(const Options& options) {
  return fs::path(options.files.back() == "-" ? "program" : options.files.back()).stem();
}

std::vector<std::string> program_words(const Options& options) {
  std::vector<std::string> words{default_program_name(options)};
  words.insert(words.end(), options.program_arguments.begin(), options.program_arguments.end());
  return words;
}

}  // namespace miser
