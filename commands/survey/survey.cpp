// Each audit is a `miser audit` of its own, so one that crashes or never ends costs only its own row.
#include "commands/survey/survey.h"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "commands/survey/tables.h"
#include "driver/exit_status.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/process.h"

namespace miser::survey {
namespace {

// A promise that fails under some setting must not stop the measuring. The setting's own flags win.
std::vector<std::string> audit_command(const std::string& setting, const std::vector<std::string>& files,
                                       const std::string& report_path) {
  std::vector<std::string> words{std::filesystem::read_symlink("/proc/self/exe"),
                                 "audit",
                                 "--measure=all",
                                 "--zero-alloc-check=none",
                                 "--time-passes",
                                 "--json=" + report_path};
  words.insert(words.end(), files.begin(), files.end());
  for (std::string& flag : words_of_command(setting)) words.push_back(std::move(flag));
  return words;
}

// A mistyped flag should be one error, and not one for each program.
void try_setting(const std::string& setting, const TemporaryDirectory& scratch) {
  write_file(scratch / "empty.ml", "");
  Outcome outcome = run_command({audit_command(setting, {scratch / "empty.ml"}, scratch / "empty.json"), ""});
  if (outcome.status == exit_status::fine) return;
  constexpr std::string_view prefix = "miser: ";
  size_t start = outcome.errors.find(prefix);
  std::string complaint = outcome.errors.substr(start == std::string::npos ? 0 : start + prefix.size());
  throw Failure(
      fmt::format("the setting `{}` does not work: {}", setting, complaint.substr(0, complaint.find('\n'))));
}

size_t processor_count() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

// On a terminal the line is rewritten in place. In a log there is one for each tenth of the work.
void show_progress(size_t done, size_t count) {
  if (isatty(STDERR_FILENO) != 0) {
    fmt::print(stderr, "\r\033[K{}", done < count ? fmt::format("survey: {} of {} audits", done, count) : "");
  } else if (done > 0 && done * 10 / count != (done - 1) * 10 / count) {
    fmt::print(stderr, "survey: {} of {} audits\n", done, count);
  }
}

void audit_all(Findings& findings, const Request& request) {
  TemporaryDirectory scratch;
  setenv("TMPDIR", scratch.path().c_str(), 1);  // An audit that is killed cannot remove its own files.
  for (const std::string& setting : findings.settings) try_setting(setting, scratch);

  auto report_path = [&](size_t job) { return scratch / fmt::format("{}.json", job); };
  std::vector<Job> jobs;
  for (const Subject& program : findings.programs) {
    for (const std::string& setting : findings.settings) {
      jobs.push_back({audit_command(setting, program.files, report_path(jobs.size())), program.input,
                      scratch / fmt::format("{}.errors", jobs.size())});
    }
  }

  size_t width = findings.settings.size();
  findings.results.assign(findings.programs.size(), std::vector<Result>(width));
  size_t done = 0;
  show_progress(done, jobs.size());
  run_jobs(jobs, request.jobs > 0 ? request.jobs : processor_count(), request.time_limit,
           [&](size_t job, Ending ending) {
             findings.results[job / width][job % width] =
                 read_result(report_path(job), jobs[job].errors_path, ending);
             unlink(jobs[job].errors_path.c_str());
             show_progress(++done, jobs.size());
           });
}

}  // namespace

int run(const Request& request) {
  Findings findings{request.settings, find_programs(request.folder)};
  if (findings.settings.empty()) findings.settings.emplace_back();
  for (std::string& setting : findings.settings) {
    if (setting.find_first_not_of(" \t\n") == std::string::npos) setting = "-O2";
  }
  for (const char* extension : {".ml", ".mli", ".cmm"}) {
    if (request.csv_path.ends_with(extension))
      throw Failure(fmt::format("--csv would overwrite {}", request.csv_path));
  }
  audit_all(findings, request);
  write_output(to_text(findings));
  if (!request.csv_path.empty()) write_file(request.csv_path, to_csv(findings));
  return has_contradiction(findings) ? exit_status::contradiction : exit_status::fine;
}

}  // namespace miser::survey
