// What `miser survey` and `miser score` share: running each program of a corpus under each setting.
#pragma once

#include <string>
#include <vector>

#include "commands/survey/corpus.h"
#include "commands/survey/jobs.h"

namespace miser::survey {

struct Request {
  std::string folder;
  std::vector<std::string> settings;  // Each is a line of flags.
  std::string target;                 // Of the settings that name none. Empty: the default.
  std::string csv_path;
  std::string page_path;
  unsigned jobs = 0;  // Zero: one for each processor.
  double time_limit = 60;
};

inline constexpr char default_setting[] = "-O2";

// At least one, and none blank.
std::vector<std::string> settings_of(const Request& request);

// How Miser is to be run on each program.
struct Method {
  const char* name;  // For the line of progress: "survey: 3 of 40 audits".
  const char* trials;
  std::vector<std::string> words;  // The setting's own flags come later, and win.
  const char* report_option;       // A path is added to it.
};

// Throws a Failure if a setting does not work on an empty program.
void run_trials(const Request& request, Method method, const std::vector<Subject>& programs,
                const std::vector<std::string>& settings, const OnEnd& on_end);

// Throws a Failure if the path is like that of a program, its input or its output.
void refuse_to_overwrite_corpus(std::string_view option, const std::string& path);

// The two commands. Each gives the exit status.
int run_survey(const Request& request);
int run_score(const Request& request);  // In score/.

}  // namespace miser::survey
