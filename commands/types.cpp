// `miser types`: what inference found.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "commands/commands.h"
#include "commands/types_text.h"
#include "driver/exit_status.h"
#include "driver/report/report.h"
#include "driver/runner.h"
#include "passes/infer/report/query.h"
#include "support/failure.h"
#include "support/files.h"

namespace miser::commands {
namespace {

Json instances_to_json(const Compilation& compilation) {
  Json instances = Json::array();
  if (!compilation.findings) return instances;
  auto add_place = [&](Json& json, Span span) { json.update(place_to_json(span, compilation.sources)); };
  for (const infer::ReportedInstance& instance : compilation.findings->instances) {
    Json entry = {{"function", instance.function}};
    add_place(entry, instance.span);
    entry["arguments"] = instance.arguments;
    entry["result"] = instance.result.text;
    entry["world"] = {instance.first_world, instance.last_world};
    entry["limited"] = instance.is_limited;
    Json& calls = entry["calls"] = Json::array();
    for (const infer::ReportedCall& call : instance.calls) {
      Json& shown = calls.emplace_back(Json::object());
      add_place(shown, call.span);
      shown["function"] = call.function;
      shown["dispatch"] = call.dispatch;
      shown["targets"] = call.targets;
    }
    instances.push_back(std::move(entry));
  }
  return instances;
}

Json trace_to_json(const infer::Trace& trace, const Sources& sources) {
  constexpr const char* kinds[] = {"start", "rise", "widen", "finish"};
  constexpr size_t most_callers = 100;
  auto located = [&](infer::TracedFrameId frame, Span span) {
    Json json = {{"instance", trace.frames[frame].instance}};
    json.update(place_to_json(span, sources));
    return json;
  };
  Json steps = Json::array();
  for (const infer::TracedStep& step : trace.steps) {
    Json callers = Json::array();
    for (auto call = step.caller; call && callers.size() < most_callers; call = trace.calls[call].below)
      callers.push_back(located(trace.calls[call].frame, trace.calls[call].span));
    Json& entry = steps.emplace_back(located(step.frame, step.span));
    entry.update({{"kind", kinds[size_t(step.kind)]}, {"callers", callers}, {"changes", Json::array()}});
    for (const infer::TracedChange& change : step.changes)
      entry["changes"].push_back({{"variable", change.variable}, {"value", change.after}});
    if (!step.limit.empty()) entry["limit"] = step.limit;
  }
  return steps;
}

int answer_call(const Options& options) {
  std::optional<std::string> query = infer::query_source(options.call);
  if (!query)
    throw Failure(fmt::format("--call takes a function and types, as in 'f(int, float array)', not '{}'",
                              options.call));
  Compilation compilation(options);
  if (compilation.units.empty()) throw Failure("--call needs a program in ML");
  FileId& last = compilation.units.back().implementation;
  const SourceFile& original = compilation.sources[last];
  last = compilation.sources.add(original.path, original.text + *query);
  compilation.reports_summaries = true;

  if (!compile_through(compilation, "promote-slots")) {
    Compilation alone(options);  // Is it the program that is wrong, or the question?
    if (!compile_through(alone, "lower")) return report_diagnostics(alone);
    const std::string& message =
        std::ranges::find(compilation.diagnostics.all(), Severity::error, &Diagnostic::severity)->message;
    throw Failure(fmt::format("--call '{}': {}", options.call, message.substr(0, message.find('\n'))));
  }
  infer::QueryAnswer answer = infer::answer_query(compilation.mir, compilation.sources, options.limits);
  if (answer.is_error) throw Failure(fmt::format("--call '{}': {}", options.call, answer.text));
  write_output(answer.text + "\n");
  return exit_status::fine;
}

}  // namespace

int types(const Options& options) {
  if (!options.call.empty()) return answer_call(options);
  Compilation compilation(options);
  compilation.reports_summaries = compilation.reports_types = true;
  compile_through_checks(compilation);
  if (options.prints_json) {
    Json report = json_report(compilation);
    report["instances"] = instances_to_json(compilation);
    if (options.traces && compilation.findings)
      report["trace"] = trace_to_json(compilation.findings->trace, compilation.sources);
    write_output(to_text(report));
    return status_of(compilation);
  }
  if (compilation.findings) {
    bool colour = wants_colour() && isatty(STDOUT_FILENO) != 0;
    write_output(options.traces ? trace_text(*compilation.findings, compilation.sources)
                                : instances_text(*compilation.findings, compilation.sources,
                                                 options.shows_only_unstable, colour));
  }
  return report_diagnostics(compilation);
}

}  // namespace miser::commands
