#include "commands/survey/results.h"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "driver/report/report.h"
#include "support/text.h"

namespace miser::survey {
namespace {

FunctionKey key_of(const Json& entry, const char* name_key) {
  return {entry.at("file"), entry.at("line"), entry.at("column"), entry.at(name_key)};
}

// The counts include those of instances that are proved, so only the audit's hints can tell an imprecision.
Standing standing_of(const Json& function) {
  if (function.at("nor") != "top") return Standing::proved;
  return function.at("measured").at("nor").at("allocations") == 0 ? Standing::never_reached
                                                                  : Standing::top_allocated;
}

// Takes the analysis's time, and Miser's first complaint.
void read_errors(const std::string& path, Result& result) {
  std::ifstream errors(path);
  for (std::string line; std::getline(errors, line);) {
    // An outside analysis comes second, and stands in for Miser's.
    if (line.ends_with(" ms  summaries") || line.ends_with(" ms  outside-summaries"))
      result.analysis_milliseconds = std::atof(line.c_str());
    if (result.reason.empty() && line.starts_with("miser: ")) result.reason = line.substr(line.find(' ') + 1);
  }
}

void read_report(const Json& report, Result& result) {
  for (const Json& diagnostic : report.at("diagnostics")) {
    if (diagnostic.at("severity") != "error") continue;
    std::string message = diagnostic.at("message");
    result.status = Result::Status::rejected;
    result.reason = fmt::format("line {}: {}", int(diagnostic.at("line")), headline(message));
    return;
  }
  if (!report.at("has_counts")) return;
  result.status = Result::Status::ran;
  result.reason.clear();
  if (!report.at("contradictions").empty()) result.exit_status.reset();
  for (const Json& function : report.at("functions"))
    result.functions[key_of(function, "name")] = standing_of(function);
  for (const Json& hint : report.at("hints")) {
    Standing& standing = result.functions[key_of(hint, "function")];
    if (hint.at("outcome") == "nor" && standing == Standing::never_reached)
      standing = Standing::top_never_allocated;
  }
  // This adds an entry for a contradiction in top-level code or an anonymous function.
  for (const Json& contradiction : report.at("contradictions"))
    result.functions[key_of(contradiction, "function")] = Standing::contradicted;
}

}  // namespace

void read_result(const Job& job, Ending ending, Result& result) {
  result.ending = ending;
  result.exit_status = ending.status;
  read_errors(job.errors_path, result);
  const Json report = Json::parse(std::ifstream(job.report_path), nullptr, /*allow_exceptions=*/false);
  if (report.is_object()) read_report(report, result);
  if (ending.is_late) {
    result.status = result.is_measured() ? Result::Status::cut_short : Result::Status::timed_out;
    result.reason = "it reached the time limit";
  } else if (result.status == Result::Status::failed && result.reason.empty()) {
    result.reason = fmt::format("the audit ended with status {}", ending.status);
  }
}

}  // namespace miser::survey
