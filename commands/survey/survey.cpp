// `miser survey`: audits each program of a corpus under each setting, and compares their precision.
//
//     corpus.h finds the programs, trials.h runs the audits, results.h reads them and tables.cpp reports.
#include "commands/survey/results.h"
#include "driver/exit_status.h"
#include "support/files.h"
#include "support/mapped.h"

int miser::survey::run_survey(const Request& request) {
  std::vector<std::string> settings = settings_of(request);
  std::vector<Subject> programs = find_programs(request.folder);
  refuse_to_overwrite_corpus("--csv", request.csv_path);
  Results results = mapped(programs, [&](const Subject& program) {
    return mapped(settings, [&](const std::string& setting) { return Result{program.name, setting}; });
  });
  // A promise that fails under some setting must not stop the measuring.
  Method method{
      "survey", "audits", {"audit", "--measure=all", "--zero-alloc-check=none", "--time-passes"}, "--json="};
  run_trials(request, method, programs, settings, [&](const Job& job, Ending ending) {
    read_result(job, ending, results[job.program][job.setting]);
  });
  write_output(to_text(results));
  if (!request.csv_path.empty()) write_file(request.csv_path, to_csv(results));
  return has_contradiction(results) ? exit_status::contradiction : exit_status::fine;
}
