#include "commands/explorer/page_data.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "commands/explorer/zero_alloc_trace.h"
#include "driver/report/functions.h"
#include "driver/runner.h"
#include "passes/borrow/check.h"
#include "passes/borrow/report.h"
#include "passes/infer/infer.h"
#include "passes/zero_alloc/explain.h"
#include "passes/zero_alloc/frames.h"

namespace miser::explorer {
namespace {

template <class Tag>
int64_t index_or_none(Id<Tag> id) {
  return id ? int64_t{id.index} : -1;
}

Json span_json(Span span) { return span.file ? Json{span.file.index, span.begin, span.end} : Json(); }

// A character for each byte, so that spans fit the text whether or not it is UTF-8.
std::string bytes_as_characters(std::string_view bytes) {
  std::string text;
  for (unsigned char byte : bytes) {
    if (byte >= 0x80) text.push_back(char(0xC0 | byte >> 6));
    text.push_back(char(byte & (byte >= 0x80 ? 0xBF : 0x7F)));
  }
  return text;
}

Json files_json(const Sources& sources) {
  Json files = Json::array();
  for (FileId id : sources.ids()) {
    const SourceFile& file = sources[id];
    files.push_back({{"path", file.path},
                     {"isGiven", file.role == FileRole::given},
                     {"bytes", bytes_as_characters(file.text)}});
  }
  return files;
}

Json spanned_notes(const std::vector<Note>& notes) {
  Json list = Json::array();
  for (const Note& note : notes) list.push_back({{"span", span_json(note.span)}, {"message", note.message}});
  return list;
}

Json problems_json(const Diagnostics& diagnostics) {
  Json problems = Json::array();
  for (const Diagnostic& problem : diagnostics.all()) {
    problems.push_back({{"severity", problem.severity == Severity::error ? "error" : "warning"},
                        {"code", name_of(problem.code)},
                        {"span", span_json(problem.span)},
                        {"message", problem.message},
                        {"notes", spanned_notes(problem.notes)},
                        {"hints", problem.hints}});
  }
  return problems;
}

Json stages_json(const History& history) {
  constexpr const char* form_names[] = {"Source", "Core", "Mir", "Cmm", "Machine", "Assembly"};
  Json stages = Json::array();
  for (const Stage& stage : history.stages) {
    stages.push_back({{"name", stage.name},
                      {"summary", stage.summary},
                      {"form", form_names[size_t(stage.form)]},
                      {"text", stage.text},
                      {"isStep", stage.is_step}});
  }
  return stages;
}

Json origins_json(const History& history, const Provenance& provenance) {
  Json origins = Json::array();
  for (const SourceFrame& frame : history.frames) {
    Json& origin = origins.emplace_back(Json{{"span", span_json(frame.span)}});
    if (frame.call) origin["call"] = frame.call.index;
    if (frame.callee) origin["callee"] = zero_alloc::source_name(provenance.definitions[frame.callee], "");
  }
  return origins;
}

Json version_json(const Version& version) {
  constexpr const char* edge_kinds[] = {"forward", "back", "exception"};
  std::vector<int64_t> lines;
  for (auto [text, block, origin] : version.lines)
    lines.insert(lines.end(), {text.index, index_or_none(block), index_or_none(origin)});
  Json edges = Json::array();
  for (const DrawnEdge& edge : version.edges)
    edges.push_back({edge.from.index, edge.to.index, edge_kinds[size_t(edge.kind)], edge.label});
  return {{"stage", version.stage}, {"lines", lines}, {"edges", std::move(edges)}};
}

// Why the function may allocate: on its ordinary paths if it does there, and else on the others.
void add_reasons(Json& entry, FunctionId function, Summary summary, zero_alloc::Explainer& explainer) {
  constexpr size_t most_sites = 4;
  using enum zero_alloc::Outcome;
  for (std::vector parts : {std::vector{nor, ctl}, std::vector{exn, div}}) {
    std::erase_if(parts, [&](zero_alloc::Outcome part) { return verdict_of(summary, part) != Verdict::top; });
    if (parts.empty()) continue;
    zero_alloc::Explanation explanation = explainer.explain(function, parts, most_sites);
    entry["reasons"] = spanned_notes(explanation.notes);
    entry["moreSites"] = explanation.sites_not_shown;
    return;
  }
}

Json functions_json(const Compilation& compilation, const History& history) {
  const auto& summaries = compilation.summaries;
  std::optional<zero_alloc::Explainer> explainer;
  if (summaries) explainer.emplace(compilation.cmm, *summaries, compilation.sources);
  Json functions = Json::array();
  for (FunctionId id : history.functions.ids()) {
    const FunctionHistory& function = history.functions[id];
    if (function.versions.empty()) continue;
    Json& entry = functions.emplace_back(
        Json{{"id", id.index}, {"name", title_of(function.identity)}, {"span", span_json(function.place)}});
    DefinitionId definition = function.identity.definition;
    entry["definition"] = index_or_none(definition);
    entry["hasPromise"] =
        definition && !provenance_of(compilation).definitions[definition].annotations.promises.empty();
    if (summaries && id.index < summaries->of.size() && !compilation.cmm.functions[id].is_removed()) {
      entry["summary"] = to_json(summaries->of[id]);
      if (compilation.sources.is_given(function.place)) add_reasons(entry, id, summaries->of[id], *explainer);
    }
    for (const Version& version : function.versions) entry["versions"].push_back(version_json(version));
  }
  return functions;
}

// From a compilation of its own, as the page's has since lost its borrows.
Json borrows_replay(Options options) {
  options.borrows.traces = true;
  Compilation own(options);
  own.reports_summaries = true;
  if (!compile_through(own, "lower")) return Json::array();
  std::vector<borrow::MergePoint> points = borrow::find_merge_points(own.mir, options.borrows);
  std::stable_sort(points.begin(), points.end(),
                   [](const auto& a, const auto& b) { return a.span < b.span; });
  Json replay = Json::array();
  for (const borrow::MergePoint& point : points) {
    if (!own.sources.is_given(point.span) || point.log.trace.empty()) continue;
    replay.push_back({{"function", point.function},
                      {"span", span_json(point.span)},
                      {"isLoop", point.is_loop},
                      {"trace", point.log.trace}});
  }
  return replay;
}

// From a compilation of its own, as watching the variables adds instructions.
Json inference_replay(Options options) {
  options.traces = true;
  Compilation own(options);
  own.reports_summaries = own.reports_types = true;
  compile_through(own, "infer");
  Json replay = Json::array();
  if (!own.findings) return replay;
  for (const infer::TracedStep& step : own.findings->trace) {
    replay.push_back({{"frame", step.frame},
                      {"instance", step.instance},
                      {"depth", step.depth},
                      {"isConstant", step.is_constant_frame},
                      {"widening", infer::flag_of(step.widened_by)},
                      {"span", span_json(step.span)},
                      {"facts", step.facts},
                      {"result", step.result}});
  }
  return replay;
}

}  // namespace

Json page_data(const Compilation& compilation, const History& history) {
  return {{"files", files_json(compilation.sources)},
          {"problems", problems_json(compilation.diagnostics)},
          {"stages", stages_json(history)},
          {"texts", std::vector(history.texts.begin(), history.texts.end())},
          {"origins", origins_json(history, provenance_of(compilation))},
          {"functions", functions_json(compilation, history)},
          {"zeroAlloc", zero_alloc_trace_json(compilation, /*includes_library=*/true)},
          {"borrows", borrows_replay(compilation.options)},
          {"inference", inference_replay(compilation.options)}};
}

}  // namespace miser::explorer
