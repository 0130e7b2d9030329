// `miser score`: runs each program of a corpus under each setting, checks it, and compares the work done.
//
// A run is right if it prints what the program's `.out` file holds, and ends with the status that it has
// under Miser's defaults. Where there is no such file, the defaults' output stands in for it.
#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "commands/score/scores.h"
#include "commands/survey/trials.h"
#include "driver/exit_status.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/text.h"

namespace miser::score {
namespace {

struct Trial {
  survey::Ending ending;
  std::optional<machine::Tally> counts;
  std::string complaint;  // Miser's, if it gave no counts.
};

std::string first_complaint(const std::string& errors_path) {
  std::ifstream errors(errors_path);
  for (std::string line; std::getline(errors, line);) {
    if (line.starts_with("miser: ")) return line.substr(line.find(' ') + 1);
    if (line.find(": error[") != std::string::npos) return line;
  }
  return "it gave no counts";
}

// An editor may have given the file a byte-order mark, or other line endings.
bool is_output_in(const std::string& path, uint64_t hash) {
  std::string text = read_file(path);
  if (hash_bytes(text) == hash) return true;
  std::string plain;
  for (size_t at = text.size() - without_byte_order_mark(text).size(); at < text.size(); ++at) {
    if (text.compare(at, 2, "\r\n") != 0) plain += text[at];
  }
  return hash_bytes(plain) == hash;
}

bool has_run(const Trial& trial) { return trial.counts && !trial.ending.is_late; }

// In a compiler of one's own, it may be the defaults that break a program. That must not excuse them from it.
size_t reference_among(const std::vector<Trial>& trials, size_t usual, const survey::Subject& program) {
  if (has_run(trials[usual]) || program.expected_output.empty()) return usual;
  for (size_t setting = 0; setting < trials.size(); ++setting) {
    const Trial& trial = trials[setting];
    if (has_run(trial) && is_output_in(program.expected_output, trial.ending.output_hash)) return setting;
  }
  return usual;
}

Score judge(const Trial& trial, const Trial& usual, std::string_view usual_setting,
            const survey::Subject& program) {
  using enum Score::Status;
  if (trial.ending.is_late) return {timed_out, "it reached the time limit"};
  if (!trial.counts) return {failed, trial.complaint};
  bool has_file = !program.expected_output.empty();
  if (has_file ? !is_output_in(program.expected_output, trial.ending.output_hash)
               : trial.ending.output_hash != usual.ending.output_hash)
    return {wrong,
            fmt::format("its output differs from {}", has_file ? program.expected_output : "that under -O2")};
  if (trial.ending.status != usual.ending.status)
    return {wrong, fmt::format("its exit status is {}, and {} under {}", trial.ending.status,
                               usual.ending.status, usual_setting)};
  return {right, "", *trial.counts};
}

Scores score_all(const survey::Request& request) {
  Scores scores{survey::settings_of(request)};
  std::vector<survey::Subject> programs = survey::find_programs(request.folder);
  std::vector<std::string> settings = scores.settings;
  size_t usual = std::ranges::find(settings, survey::default_setting) - settings.begin();
  if (usual == settings.size()) settings.emplace_back(survey::default_setting);

  std::vector<std::vector<Trial>> trials(programs.size(), std::vector<Trial>(settings.size()));
  survey::Method method{"score", "runs", {"run", "--zero-alloc-check=none"}, "--count="};
  survey::run_trials(request, method, programs, settings, [&](const survey::Job& job, survey::Ending ending) {
    Trial& trial = trials[job.program][job.setting] = {ending, read_total(job.report_path)};
    if (!trial.counts) trial.complaint = first_complaint(job.errors_path);
  });

  for (size_t index = 0; index < programs.size(); ++index) {
    size_t reference = reference_among(trials[index], usual, programs[index]);
    auto score = [&](size_t setting) {
      return judge(trials[index][setting], trials[index][reference], settings[reference], programs[index]);
    };
    if (!has_run(trials[index][reference])) {
      scores.left_out.emplace_back(programs[index].name, score(reference).reason);
      continue;
    }
    Row& row = scores.rows.emplace_back(Row{programs[index].name});
    for (size_t setting = 0; setting < scores.settings.size(); ++setting)
      row.scores.push_back(score(setting));
  }
  return scores;
}

}  // namespace
}  // namespace miser::score

int miser::survey::run_score(const Request& request) {
  refuse_to_overwrite_corpus("--csv", request.csv_path);
  refuse_to_overwrite_corpus("--html", request.page_path);
  score::Scores scores = score::score_all(request);
  write_output(to_text(scores));
  if (!request.csv_path.empty()) write_file(request.csv_path, to_csv(scores));
  if (!request.page_path.empty()) write_file(request.page_path, to_page(scores));
  if (scores.rows.empty()) return exit_status::program_errors;
  for (size_t setting = 0; setting < scores.settings.size(); ++setting) {
    if (scores.mistakes(setting) > 0) return exit_status::contradiction;
  }
  return exit_status::fine;
}
