#include "commands/audit/json.h"

#include <nlohmann/json.hpp>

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
  Json json = {{"function", name.empty() ? "anonymous function" : name}};
  json.update(place_to_json(place, compilation.sources));
  json["outcome"] = name_of(outcome_of(end));
  return json;
}

Json to_json(const Contradiction& contradiction, const Compilation& compilation) {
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

Json to_json(const Hint& hint, const Compilation& compilation) {
  const Identity& identity = compilation.cmm.functions[hint.body].identity;
  Span place = compilation.cmm.provenance.definitions[identity.definition].span;
  Json json = subject(identity.definition, place, hint.end, compilation);
  if (!identity.instance.empty()) json["arguments"] = identity.instance;
  json["notes"] = notes_to_json(hint.chain, compilation.sources);
  return json;
}

Json to_json(const AllocatingLine& line, const Compilation& compilation) {
  Json json = place_to_json(line.place, compilation.sources);
  json.erase("column");
  json["allocations"] = line.counts.allocations;
  json["bytes"] = line.counts.bytes;
  return json;
}

template <class Item>
Json list_to_json(const std::vector<Item>& items, const Compilation& compilation) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(to_json(item, compilation));
  return list;
}

}  // namespace

std::string json_text(const Findings* findings, const Compilation& compilation) {
  Json report = json_report(compilation);
  report["has_counts"] = findings != nullptr;
  report["is_built_program"] = compilation.options.optimiser.measuring != Measuring::all;
  report["contradictions"] = Json::array();
  report["hints"] = Json::array();
  if (findings != nullptr) {
    report["functions"] =
        functions_to_json(compilation, [&](Json& entry, const std::vector<FunctionId>& bodies) {
          add_totals(entry, findings->totals(bodies));
        });
    report["total"] = {{"allocations", findings->total.allocations}, {"bytes", findings->total.bytes}};
    report["contradictions"] = list_to_json(findings->contradictions, compilation);
    report["hints"] = list_to_json(findings->hints, compilation);
    if (compilation.options.counts_sites) report["sites"] = list_to_json(findings->lines, compilation);
  }
  return miser::to_text(report);
}

}  // namespace miser::audit
