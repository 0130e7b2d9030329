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
#include "support/text.h"

namespace miser::commands {
namespace {

Json instance_to_json(const infer::ReportedInstance& instance, const Sources& sources) {
  Json calls = mapped(instance.calls, [&](const infer::ReportedCall& call) {
    return located({}, call.span, sources,
                   {{"function", call.function}, {"dispatch", call.dispatch}, {"targets", call.targets}});
  });
  return located({{"function", instance.function}}, instance.span, sources,
                 {{"arguments", instance.arguments},
                  {"result", instance.result.text},
                  {"world", {instance.first_world, instance.last_world}},
                  {"limited", instance.is_limited},
                  {"calls", calls}});
}

Json trace_to_json(const infer::Trace& trace, const Sources& sources) {
  constexpr const char* kinds[] = {"start", "rise", "widen", "finish"};
  constexpr size_t most_callers = 100;
  auto place = [&](infer::TracedFrameId frame, Span span) {
    return located({{"instance", trace.frames[frame].instance}}, span, sources, Json::object());
  };
  return mapped(trace.steps, [&](const infer::TracedStep& step) {
    Json callers = Json::array();
    for (auto call = step.caller; call && callers.size() < most_callers; call = trace.calls[call].below)
      callers.push_back(place(trace.calls[call].frame, trace.calls[call].span));
    Json entry = place(step.frame, step.span);
    entry.update({{"kind", kinds[size_t(step.kind)]}, {"callers", callers}, {"changes", Json::array()}});
    for (const infer::TracedChange& change : step.changes)
      entry["changes"].push_back({{"variable", change.variable}, {"value", change.after}});
    if (!step.limit.empty()) entry["limit"] = step.limit;
    return entry;
  });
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
    throw Failure(fmt::format("--call '{}': {}", options.call, headline(message)));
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
  const infer::Findings* findings = compilation.findings.get();
  const Sources& sources = compilation.sources;
  if (options.prints_json) {
    Json own = {{"instances", Json::array()}};
    if (findings == nullptr) return report_as_json(compilation, own);
    for (const auto& instance : findings->instances)
      own["instances"].push_back(instance_to_json(instance, sources));
    if (options.traces) own["trace"] = trace_to_json(findings->trace, sources);
    return report_as_json(compilation, own);
  }
  if (findings != nullptr) {
    bool colour = wants_colour() && isatty(STDOUT_FILENO) != 0;
    write_output(options.traces ? trace_text(*findings, sources)
                                : instances_text(*findings, sources, options.shows_only_unstable, colour));
  }
  return report_diagnostics(compilation);
}

}  // namespace miser::commands
