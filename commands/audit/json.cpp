// The audit's report for programs.
#include <nlohmann/json.hpp>

#include "commands/audit/report.h"
#include "driver/report/functions.h"

namespace miser::audit {
namespace {

void add_totals(Json& entry, const Totals& totals) {
  for (End end : ends) {
    const Counts& counts = totals.counts[end];
    entry["measured"][std::string(name_of(outcome_of(end)))] = {{"calls", counts.calls},
                                                                {"allocating_calls", counts.allocating_calls},
                                                                {"allocations", counts.allocations},
                                                                {"bytes", counts.bytes}};
  }
  entry["unjudged_calls"] = totals.unjudged_calls;
}

// The keys that say which function and which outcome an entry is about.
Json subject(DefinitionId function, Span place, End end, const Compilation& compilation) {
  std::string name = function ? compilation.cmm.provenance.definitions[function].name : "top-level code";
  return located({{"function", name.empty() ? "anonymous function" : name}}, place, compilation.sources,
                 {{"outcome", name_of(outcome_of(end))}});
}

Json entry_for(const Contradiction& contradiction, const Compilation& compilation) {
  constexpr const char* causes[] = {"assume", "compiler", "analysis"};
  Json json = subject(contradiction.function, contradiction.place, contradiction.end, compilation);
  json["summary"] = zero_alloc::name_of(contradiction.summary);
  json["calls"] = contradiction.breaches.calls;
  json["allocations"] = contradiction.breaches.allocations;
  json["cause"] = causes[size_t(contradiction.cause)];
  for (Span attribute : contradiction.assumptions) {
    Json place = place_to_json(attribute, compilation.sources);
    if (json.contains("assume")) {
      json["other_assumes"].push_back(place);
    } else {
      json["assume"] = place;
    }
  }
  return json;
}

Json entry_for(const Hint& hint, const Compilation& compilation) {
  const Identity& identity = compilation.cmm.functions[hint.body].identity;
  Span place = compilation.cmm.provenance.definitions[identity.definition].span;
  Json json = subject(identity.definition, place, hint.end, compilation);
  if (!identity.instance.empty()) json["arguments"] = identity.instance;
  json["notes"] = notes_to_json(hint.chain, compilation.sources);
  return json;
}

Json entry_for(const AllocatingLine& line, const Compilation& compilation) {
  Json json = located({}, line.place, compilation.sources,
                      {{"allocations", line.counts.allocations}, {"bytes", line.counts.bytes}});
  json.erase("column");
  return json;
}

}  // namespace

Json to_json(const std::optional<Findings>& findings, const Compilation& compilation) {
  Json report = json_report(compilation);
  report["has_counts"] = findings.has_value();
  report["is_built_program"] = compilation.options.optimiser.measuring != Measuring::all;
  report["contradictions"] = Json::array();
  report["hints"] = Json::array();
  if (!findings) return report;
  auto entry = [&](const auto& finding) { return entry_for(finding, compilation); };
  report["functions"] = functions_to_json(compilation, [&](Json& function, const auto& bodies) {
    add_totals(function, findings->totals(bodies));
  });
  report["total"] = {{"allocations", findings->total.allocations}, {"bytes", findings->total.bytes}};
  report["contradictions"] = mapped(findings->contradictions, entry);
  report["hints"] = mapped(findings->hints, entry);
  if (compilation.options.counts_sites) report["sites"] = mapped(findings->lines, entry);
  return report;
}

}  // namespace miser::audit
