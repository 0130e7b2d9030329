#include "commands/survey/survey.h"

#include "commands/survey/tables.h"
#include "driver/exit_status.h"
#include "support/files.h"

namespace miser::survey {

int run(const Request& request) {
  Findings findings{settings_of(request), find_programs(request.folder)};
  refuse_to_overwrite_corpus("--csv", request.csv_path);
  findings.results.assign(findings.programs.size(), std::vector<Result>(findings.settings.size()));
  // A promise that fails under some setting must not stop the measuring.
  Method method{
      "survey", "audits", {"audit", "--measure=all", "--zero-alloc-check=none", "--time-passes"}, "--json="};
  run_trials(request, method, findings.programs, findings.settings, [&](const Finished& job) {
    findings.results[job.program][job.setting] = read_result(job.report_path, job.errors_path, job.ending);
  });
  write_output(to_text(findings));
  if (!request.csv_path.empty()) write_file(request.csv_path, to_csv(findings));
  return has_contradiction(findings) ? exit_status::contradiction : exit_status::fine;
}

}  // namespace miser::survey
