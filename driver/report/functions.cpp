#include "driver/report/functions.h"

#include <map>
#include <nlohmann/json.hpp>

#include "passes/zero_alloc/effects.h"

namespace miser {

std::vector<ReportedFunction> reported_functions(const Compilation& compilation) {
  if (!compilation.summaries) return {};
  const cmm::Program& program = compilation.cmm;
  std::map<std::pair<Span, std::string_view>, ReportedFunction> by_place;
  for (DefinitionId id : program.provenance.definitions.ids()) {  // A method may have no instance at all.
    const Definition& method = program.provenance.definitions[id];
    if (method.is_method && compilation.sources.is_given(method.span))
      by_place[{method.span, method.name}] = {id};
  }
  for (FunctionId function : compilation.summaries->of.ids()) {
    const Identity& identity = program.functions[function].identity;
    if (!identity.definition || (program.functions[function].is_removed() && !identity.is_root)) continue;
    const Definition& definition = program.provenance.definitions[identity.definition];
    if (definition.name.empty() || !compilation.sources.is_given(definition.span)) continue;

    ReportedFunction& reported = by_place[{definition.span, definition.name}];
    if (!reported.definition) reported.definition = identity.definition;
    reported.bodies.push_back(function);
    if (definition.is_method ? identity.is_reached : identity.instance.empty()) {
      reported.summary = join(reported.summary, compilation.summaries->of[function]);
    }
  }
  return mapped(by_place, [](const auto& entry) { return entry.second; });
}

Json to_json(Summary summary) {
  using zero_alloc::name_of;
  return {{"nor", name_of(summary.nor)},
          {"exn", name_of(summary.exn)},
          {"div", name_of(summary.div)},
          {"ctl", name_of(summary.ctl)}};
}

Json functions_to_json(const Compilation& compilation, const Extension& extend) {
  return mapped(reported_functions(compilation), [&](const ReportedFunction& function) {
    const Definition& definition = compilation.cmm.provenance.definitions[function.definition];
    Json entry =
        located({{"name", definition.name}}, definition.span, compilation.sources, to_json(function.summary));
    if (extend) extend(entry, function.bodies);
    for (FunctionId body : function.bodies) {
      const std::vector<std::string>& arguments = compilation.cmm.functions[body].identity.instance;
      if (arguments.empty()) continue;
      Json instance = {{"arguments", arguments}};
      instance.update(to_json(compilation.summaries->of[body]));
      if (extend) extend(instance, {body});
      entry["instances"].push_back(std::move(instance));
    }
    return entry;
  });
}

}  // namespace miser
