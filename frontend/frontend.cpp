#include "frontend/frontend.h"

#include <fmt/core.h>

#include "frontend/elaborate/elaborate.h"
#include "frontend/source_loops.h"
#include "frontend/syntax/print.h"
#include "frontend/typing/check.h"
#include "frontend/unit_checks.h"

namespace miser {
namespace {

// Several units are told apart by a comment before each.
std::string heading(const std::string& unit, size_t unit_count) {
  return unit_count > 1 ? fmt::format("(* {} *)\n", unit) : "";
}

}  // namespace

std::optional<std::string> check_units(typing::Program& typed, Sources& sources,
                                       const std::vector<SourceUnit>& units, const FrontendOptions& options,
                                       Diagnostics& diagnostics) {
  std::string text;
  std::vector<ParsedUnit> parsed;
  parsed.reserve(units.size());
  for (const SourceUnit& unit : units) parsed.push_back(parse_unit(sources, unit, diagnostics));
  options.on_stage_end(FrontendStage::parse);
  if (options.print_after == FrontendStage::parse) {
    for (size_t i = 0; i < units.size() && !diagnostics.has_errors(); ++i)
      text += heading(units[i].name, units.size()) + syntax::print(parsed[i].implementation);
    return text;
  }

  bool is_well_typed = true;
  for (size_t i = 0; i < units.size(); ++i) {
    auto& [implementation, interface] = parsed[i];
    if (!typed.check_unit(units[i].name, std::move(implementation), std::move(interface)))
      is_well_typed = false;
    const typing::Unit& unit = *typed.units().back();
    review_unit(unit, typed.store(), sources, diagnostics);
    if (is_well_typed && options.print_after == FrontendStage::types)
      text += heading(unit.name, units.size()) + typing::print_signature(unit);
  }
  if (!is_well_typed) return std::nullopt;
  options.on_stage_end(FrontendStage::types);
  return text;
}

FrontendResult elaborate_units(typing::Program& typed, const Sources& sources, const FrontendOptions& options,
                               Diagnostics& diagnostics) {
  FrontendResult result{elaborate::elaborate_program(typed, sources, options, diagnostics)};
  result.budget = typed.store().budget;
  for (const typing::Unit* unit : typed.units()) {
    result.scopes.insert(unit->scopes.names.begin(), unit->scopes.names.end());
    if (result.program && options.lists_loops && sources.is_given({unit->implementation.file}))
      find_source_loops(*unit, result.program->mir.loops);
  }
  options.on_stage_end(FrontendStage::core);
  return result;
}

FrontendResult run_frontend(Sources& sources, const std::vector<SourceUnit>& units,
                            const FrontendOptions& options, Diagnostics& diagnostics) {
  typing::Program typed(sources, diagnostics, options.read_library);
  std::optional<std::string> text = check_units(typed, sources, units, options, diagnostics);
  if (!text || options.print_after) return {.text = text.value_or("")};
  // Elaboration finds the last mistakes in attributes, so it runs even if there have been others.
  return elaborate_units(typed, sources, options, diagnostics);
}

}  // namespace miser
