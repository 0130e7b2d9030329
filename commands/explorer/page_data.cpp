#include "commands/explorer/page_data.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "commands/explorer/replays.h"
#include "driver/report/functions.h"
#include "passes/zero_alloc/explain.h"
#include "passes/zero_alloc/frames.h"

namespace miser::explorer {
namespace {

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

// A function's versions are most of the page, and a browser reads a string far faster than a list. So each
// number, plus one, is written in base 32, lowest digit first. The last digit has an alphabet of its own.
void append_number(std::string& text, int64_t number) {
  constexpr std::string_view last = "ABCDEFGHIJKLMNOPQRSTUVWXYZ012345",
                             more = "abcdefghijklmnopqrstuvwxyz6789+/";
  for (++number; number >= 32; number /= 32) text += more[size_t(number % 32)];
  text += last[size_t(number)];
}

// Most passes leave the edges alone, so each list of them is stored once.
class Graphs {
 public:
  size_t intern(const std::vector<DrawnEdge>& edges) {
    constexpr const char* kinds[] = {"forward", "back", "exception"};
    auto [known, is_new] = numbers_.try_emplace(edges, all.size());
    if (!is_new) return known->second;
    Json& graph = all.emplace_back(Json::array());
    for (const DrawnEdge& edge : edges)
      graph.push_back({edge.from.index, edge.to.index, kinds[size_t(edge.kind)], edge.label});
    return known->second;
  }

  Json all = Json::array();

 private:
  std::map<std::vector<DrawnEdge>, size_t> numbers_;
};

Json allocation_json(const std::vector<machine::LiveRange>& ranges) {
  Json pieces = Json::array();
  std::vector<size_t> spills;
  std::vector<size_t> reloads;
  for (const machine::LiveRange& range : ranges) {
    for (const auto& [location, first, last] : range.pieces)
      pieces.push_back({location, range.value.index, first, last});
    spills.insert(spills.end(), range.spills.begin(), range.spills.end());
    reloads.insert(reloads.end(), range.reloads.begin(), range.reloads.end());
  }
  return {{"pieces", std::move(pieces)}, {"spills", spills}, {"reloads", reloads}};
}

std::string packed(const std::vector<VersionLine>& lines) {
  std::string digits;
  for (auto [text, block, origin] : lines) {
    for (int64_t number : {int64_t{text.index}, index_or_none(block), index_or_none(origin)})
      append_number(digits, number);
  }
  return digits;
}

Json version_json(const Version& version, Graphs& graphs) {
  Json json = {
      {"stage", version.stage}, {"lines", packed(version.lines)}, {"graph", graphs.intern(version.edges)}};
  if (version.ranges) json["allocation"] = allocation_json(*version.ranges);
  return json;
}

// The lines of the given files that the function is made from, once it stands by itself.
std::set<std::pair<uint32_t, uint32_t>> own_lines(const FunctionHistory& function, const History& history,
                                                  const Sources& sources) {
  std::set<std::pair<uint32_t, uint32_t>> lines;
  auto first =
      std::ranges::find_if(function.versions, [](const Version& each) { return each.form > Form::core; });
  if (first == function.versions.end()) return lines;
  for (const VersionLine& line : first->lines) {
    SourceFrameId frame = line.origin;
    while (frame && history.frames[frame].call) frame = history.frames[frame].call;
    Span span = frame ? history.frames[frame].span : Span();
    if (sources.is_given(span)) lines.emplace(span.file.index, sources.position(span).line);
  }
  return lines;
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

Json functions_json(const Compilation& compilation, const History& history, Graphs& graphs) {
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
    entry["ownLines"] = own_lines(function, history, compilation.sources);
    entry["hasPromise"] =
        definition && !provenance_of(compilation).definitions[definition].annotations.promises.empty();
    if (summaries && id.index < summaries->of.size() && !compilation.cmm.functions[id].is_removed()) {
      entry["summary"] = to_json(summaries->of[id]);
      if (compilation.sources.is_given(function.place)) add_reasons(entry, id, summaries->of[id], *explainer);
    }
    for (const Version& version : function.versions)
      entry["versions"].push_back(version_json(version, graphs));
    for (const auto& [target, lines] : function.assembly)
      entry["assembly"].push_back({{"target", target}, {"lines", packed(lines)}});
  }
  return functions;
}

Json remarks_json(const Compilation& compilation) {
  Json remarks = Json::array();
  for (const LoggedRemark& remark : final_remarks(compilation)) {
    remarks.push_back({{"span", span_json(remark.span)},
                       {"pass", remark.pass},
                       {"isDone", remark.is_done},
                       {"function", remark.function},
                       {"message", remark.message}});
  }
  return remarks;
}

}  // namespace

Json page_data(const Compilation& compilation, const History& history) {
  Graphs graphs;
  Json functions = functions_json(compilation, history, graphs);
  return {{"files", files_json(compilation.sources)},
          {"problems", problems_json(compilation.diagnostics)},
          {"stages", stages_json(history)},
          {"texts", std::vector(history.texts.begin(), history.texts.end())},
          {"origins", origins_json(history, provenance_of(compilation))},
          {"functions", std::move(functions)},
          {"graphs", std::move(graphs.all)},
          {"remarks", remarks_json(compilation)},
          {"zeroAlloc", zero_alloc_replay(compilation, history.checked)},
          {"borrows", borrows_replay(compilation.options)},
          {"inference", inference_replay(compilation.options)}};
}

}  // namespace miser::explorer
