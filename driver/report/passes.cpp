// What `--stats`, `--remarks` and `--bisect-limit` report.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "driver/report/report.h"

namespace miser {
namespace {

std::string statistics_text(const std::vector<PassStatistics>& statistics) {
  constexpr char columns[] = "{:20} {:>7} {:>9} {:>9}";
  std::string text = fmt::format(fmt::runtime(columns), "pass", "steps", "before", "after") + "  counters\n";
  for (const PassStatistics& row : statistics) {
    std::string name = fmt::format("{}{}", row.is_member ? "  " : "", row.pass);
    text += fmt::format(fmt::runtime(columns), name, row.steps, row.before, row.after);
    for (const auto& [counter, count] : row.counters) text += fmt::format("  {}={}", counter, count);
    text += '\n';
  }
  return text;
}

Json statistics_json(const std::vector<PassStatistics>& statistics) {
  Json entries = Json::array();
  for (const PassStatistics& row : statistics) {
    Json json = {{"pass", row.pass}, {"steps", row.steps}, {"before", row.before}, {"after", row.after}};
    json["counters"] = std::map<std::string, size_t>(row.counters.begin(), row.counters.end());
    if (!row.is_member) json["members"] = Json::array();
    (row.is_member ? entries.back()["members"] : entries).push_back(std::move(json));
  }
  return entries;
}

const char* kind_of(const LoggedRemark& remark) { return remark.is_done ? "done" : "declined"; }

std::string remark_text(const LoggedRemark& remark, const Sources& sources) {
  Position position = sources.position(remark.span);
  return fmt::format("{}:{}:{}: {}[{}]: {}{}\n", sources[remark.span.file].path, position.line,
                     position.column, kind_of(remark), remark.pass, remark.message,
                     remark.function.empty() ? "" : fmt::format(" (in `{}`)", remark.function));
}

std::string bisection_text(const Bisection& bisection) {
  auto line = [](size_t number, const char* fate, const Bisection::Step& step) {
    return fmt::format("bisect: step {}, the {}, is `{}`{}\n", number, fate, step.pass,
                       step.function.empty() ? "" : fmt::format(" on `{}`", step.function));
  };
  return (bisection.last ? line(bisection.steps, "last applied", *bisection.last) : "") +
         (bisection.next ? line(bisection.steps + 1, "first left out", *bisection.next)
                         : "bisect: no step was left out\n");
}

Json bisection_json(const Bisection& bisection) {
  auto to_json = [](const std::optional<Bisection::Step>& step) {
    return step ? Json{{"pass", step->pass}, {"function", step->function}} : Json();
  };
  return {{"steps", bisection.steps}, {"last", to_json(bisection.last)}, {"next", to_json(bisection.next)}};
}

}  // namespace

std::set<LoggedRemark> final_remarks(const Compilation& compilation) {
  std::set<LoggedRemark> remarks = compilation.log.done;
  // Later forms leave out the functions that are kept only for the checks.
  const auto& functions = compilation.mir.functions;
  for (const auto& [key, declined] : compilation.log.declined) {
    FunctionId function = key.second;
    if (function.index >= functions.size() || !functions[function].is_removed())
      remarks.insert(declined.begin(), declined.end());
  }
  return remarks;
}

std::string pass_log_to_text(const Compilation& compilation) {
  std::string text;
  for (const LoggedRemark& remark : final_remarks(compilation))
    text += remark_text(remark, compilation.sources);
  if (compilation.options.prints_statistics) text += statistics_text(compilation.log.statistics);
  if (compilation.options.bisect_limit) text += bisection_text(compilation.log.bisection);
  return text;
}

void add_pass_log(Json& report, const Compilation& compilation) {
  if (compilation.options.prints_statistics) report["stats"] = statistics_json(compilation.log.statistics);
  if (!compilation.options.remarked_passes.empty()) {
    report["remarks"] = mapped(final_remarks(compilation), [&](const LoggedRemark& remark) {
      return located({{"pass", remark.pass}, {"kind", kind_of(remark)}}, remark.span, compilation.sources,
                     {{"function", remark.function}, {"message", remark.message}});
    });
  }
  if (compilation.options.bisect_limit) report["bisect"] = bisection_json(compilation.log.bisection);
}

}  // namespace miser
