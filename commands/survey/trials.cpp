// Each trial is a `miser` of its own, so one that crashes or never ends costs only its own row.
#include "commands/survey/trials.h"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "driver/exit_status.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/process.h"
#include "support/text.h"

namespace miser::survey {
namespace {

std::vector<std::string> trial_command(const Method& method, const std::string& setting,
                                       const std::vector<std::string>& files,
                                       const std::string& report_path) {
  std::vector<std::string> words{std::filesystem::read_symlink("/proc/self/exe")};
  words.insert(words.end(), method.words.begin(), method.words.end());
  words.push_back(method.report_option + report_path);
  words.insert(words.end(), files.begin(), files.end());
  for (std::string& flag : words_of_command(setting)) words.push_back(std::move(flag));
  return words;
}

// A mistyped flag should be one error, and not one for each program.
void try_setting(const Method& method, const std::string& setting, const TemporaryDirectory& scratch) {
  write_file(scratch / "empty.ml", "");
  Outcome outcome =
      run_command({trial_command(method, setting, {scratch / "empty.ml"}, scratch / "empty.json"), ""});
  if (outcome.status == exit_status::fine) return;
  constexpr std::string_view prefix = "miser: ";
  size_t start = outcome.errors.find(prefix);
  std::string complaint = outcome.errors.substr(start == std::string::npos ? 0 : start + prefix.size());
  throw Failure(fmt::format("the setting `{}` does not work: {}", setting, headline(complaint)));
}

size_t processor_count() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

// On a terminal the line is rewritten in place. In a log there is one for each tenth of the work.
void show_progress(const Method& method, size_t done, size_t count) {
  std::string line = fmt::format("{}: {} of {} {}", method.name, done, count, method.trials);
  if (isatty(STDERR_FILENO) != 0) {
    fmt::print(stderr, "\r\033[K{}", done < count ? line : "");
  } else if (done > 0 && done * 10 / count != (done - 1) * 10 / count) {
    fmt::print(stderr, "{}\n", line);
  }
}

}  // namespace

std::vector<std::string> settings_of(const Request& request) {
  std::vector<std::string> settings = request.settings;
  if (settings.empty()) settings.emplace_back();
  for (std::string& setting : settings) {
    if (setting.find_first_not_of(" \t\n") == std::string::npos) setting = default_setting;
  }
  return settings;
}

void run_trials(const Request& request, Method method, const std::vector<Subject>& programs,
                const std::vector<std::string>& settings, const OnEnd& on_end) {
  if (!request.target.empty()) method.words.push_back("--target=" + request.target);
  TemporaryDirectory scratch;
  setenv("TMPDIR", scratch.path().c_str(), 1);  // A trial that is killed cannot remove its own files.
  for (const std::string& setting : settings) try_setting(method, setting, scratch);

  std::vector<Job> jobs;
  for (size_t program = 0; program < programs.size(); ++program) {
    for (size_t setting = 0; setting < settings.size(); ++setting) {
      std::string report = scratch / fmt::format("{}.json", jobs.size());
      jobs.push_back({program, setting,
                      trial_command(method, settings[setting], programs[program].files, report),
                      programs[program].input, report, report + ".errors"});
    }
  }

  size_t done = 0;
  show_progress(method, done, jobs.size());
  size_t at_once = request.jobs > 0 ? request.jobs : processor_count();
  run_jobs(jobs, at_once, request.time_limit, [&](const Job& job, Ending ending) {
    on_end(job, ending);
    unlink(job.errors_path.c_str());
    show_progress(method, ++done, jobs.size());
  });
}

void refuse_to_overwrite_corpus(std::string_view option, const std::string& path) {
  for (const char* extension : {".ml", ".mli", ".cmm", ".in", ".out"}) {
    if (path.ends_with(extension)) throw Failure(fmt::format("{} would overwrite {}", option, path));
  }
}

}  // namespace miser::survey
