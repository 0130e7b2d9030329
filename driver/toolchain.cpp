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
#include "driver/target_tools.h"
#include "support/failure.h"
#include "support/parallel.h"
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

// Machine code that was read from a file has said which target it is for.
TargetTools tools_for(const Compilation& compilation) {
  return TargetTools(compilation.machine.target.name());
}

// Gives the objects, one for each part of the text.
std::vector<std::string> assemble(const Compilation& compilation, const Tool& assembler,
                                  const TemporaryDirectory& scratch) {
  constexpr size_t bytes_in_a_microsecond = 25;
  std::vector<std::string_view> parts = compilation.assembly_cuts.parts_of(compilation.assembly);
  std::vector<std::string> objects;
  std::vector<Outcome> outcomes(parts.size());
  std::vector<Job> jobs;
  for (size_t i = 0; i < parts.size(); ++i) {
    objects.push_back(scratch / (i == 0 ? "program.o" : fmt::format("program{}.o", i + 1)));
    auto run = [&, i] { outcomes[i] = assembler.run({"-o", objects[i]}, std::string(parts[i])); };
    jobs.push_back({parts[i].size() / bytes_in_a_microsecond, run});
  }
  try {
    run_in_parallel(jobs);
  } catch (const Failure&) {  // One did not start. A limit on processes or files may allow one at a time.
    for (const Job& job : jobs) job.run();
  }
  for (const Outcome& outcome : outcomes) assembler.require_success(outcome);
  return objects;
}

std::string link_with(const std::vector<std::string>& link_options, const Compilation& compilation,
                      const TemporaryDirectory& scratch) {
  Stopwatch stopwatch(compilation.options.times_passes);
  TargetTools tools = tools_for(compilation);
  std::string runtime = tools.runtime();
  std::string executable = scratch / "program";
  CompiledC c = compile_c_files(compilation, tools, scratch);
  Progress progress("linking");
  std::vector<std::string> words = assemble(compilation, tools.assembler(), scratch);
  stopwatch.lap("assemble");
  // These save time. Only a debugger needs a build id, which is a hash of the whole file.
  words.insert(words.end(), {"-fno-use-linker-plugin", std::string("-fuse-ld=") + MISER_LINKER,
                             "-Wl,--no-map-whole-files"});
  if (!compilation.options.debug_information) words.emplace_back("-Wl,--build-id=none");
  words.insert(words.end(), {"-o", executable});
  words.insert(words.end(), link_options.begin(), link_options.end());
  words.insert(words.end(), c.objects.begin(), c.objects.end());
  words.push_back(runtime);
  words.insert(words.end(), c.libraries.begin(), c.libraries.end());
  words.insert(words.end(), {tools.collector(), "-lm"});  // It comes last: see runtime/allocator.cpp.
  Outcome linked = tools.linker().run(words);
  if (linked.status != 0) blame_externals(linked.errors, c, compilation);
  tools.linker().require_success(linked);
  stopwatch.lap("link");
  return executable;
}

std::string link_to_run_here(const Compilation& compilation, const TemporaryDirectory& scratch) {
  return link_with(tools_for(compilation).options_to_run_here(), compilation, scratch);
}

// How an executable is started: by itself, or by the emulator.
struct Launch {
  std::string program;
  std::vector<std::string> words;
  std::string complaint;
};

Launch launch_of(const std::string& executable, const Compilation& compilation) {
  std::vector<std::string> words = program_words(compilation.options);
  TargetTools tools = tools_for(compilation);
  // The usual cause is a folder that is mounted `noexec`.
  if (tools.is_host())
    return {executable, words, "cannot start the program from the temporary directory ($TMPDIR)"};
  Tool emulator = tools.emulator();
  words.insert(words.begin() + 1, executable);
  words.insert(words.begin(), {emulator.program, "-0"});
  return {emulator.program, words,
          fmt::format("cannot run `{}` (on Debian: apt install {})", emulator.program, emulator.packages)};
}

}  // namespace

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
  return link_with({}, compilation, scratch);
}

// By now the executable is only an open file. An emulator reads it through a copy of that, whose number is
// out of the program's way.
void become_program(const Compilation& compilation) {
  constexpr int high_descriptor = 63;
  int executable = open(link_to_run_here(compilation, TemporaryDirectory()).c_str(), O_RDONLY | O_CLOEXEC);
  bool is_host = tools_for(compilation).is_host();
  if (!is_host) executable = fcntl(executable, F_DUPFD, high_descriptor);
  Launch launch = launch_of(fmt::format("/proc/self/fd/{}", executable), compilation);
  std::vector<char*> words = argument_vector(launch.words);
  if (is_host) {
    fexecve(executable, words.data(), environ);
  } else {
    execvp(launch.program.c_str(), words.data());
  }
  throw Failure(fmt::format("{}: {}", launch.complaint, std::strerror(errno)));
}

int run_to_end(const Compilation& compilation, const TemporaryDirectory& scratch) {
  Launch launch = launch_of(link_to_run_here(compilation, scratch), compilation);
  sigset_t awaited;
  sigset_t before;
  sigemptyset(&awaited);
  for (int number : {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaddset(&awaited, number);
  sigprocmask(SIG_BLOCK, &awaited, &before);

  pid_t child = Spawner().start(launch.program, launch.words, launch.complaint);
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
