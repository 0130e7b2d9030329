#include "frontend/frontend.h"

#include <fmt/core.h>

#include "frontend/elaborate/elaborate.h"
#include "frontend/source_loops.h"
#include "frontend/syntax/print.h"
#include "frontend/typing/check.h"
#include "frontend/unit_checks.h"

namespace miser {
namespace {

void list_loops(const typing::Program& typed, const Sources& sources, mir::Program& program) {
  for (const typing::Unit* unit : typed.units()) {
    if (sources[unit->implementation.file].role != FileRole::given) continue;
    for (mir::SourceLoop& loop : find_source_loops(*unit)) program.loops.push_back(std::move(loop));
  }
}

// Several units are told apart by a comment before each.
std::string heading(const std::string& unit, size_t unit_count) {
  return unit_count > 1 ? fmt::format("(* {} *)\n", unit) : "";
}

}  // namespace

FrontendResult run_frontend(Sources& sources, const std::vector<SourceUnit>& units,
                            const FrontendOptions& options, Diagnostics& diagnostics) {
  auto end_stage = [&](FrontendStage stage) {
    if (options.on_stage_end) options.on_stage_end(stage);
  };
  FrontendResult result;

  std::vector<ParsedUnit> parsed;
  parsed.reserve(units.size());
  for (const SourceUnit& unit : units) parsed.push_back(parse_unit(sources, unit, diagnostics));
  end_stage(FrontendStage::parse);
  if (options.print_after == FrontendStage::parse) {
    for (size_t i = 0; i < units.size() && !diagnostics.has_errors(); ++i)
      result.text += heading(units[i].name, units.size()) + syntax::print(parsed[i].implementation);
    return result;
  }

  typing::Program typed(sources, diagnostics, options.read_library);
  bool is_well_typed = true;
  for (size_t i = 0; i < units.size(); ++i) {
    auto& [implementation, interface] = parsed[i];
    if (!typed.check_unit(units[i].name, std::move(implementation), std::move(interface)))
      is_well_typed = false;
    const typing::Unit& unit = *typed.units().back();
    review_unit(unit, typed.store(), sources, diagnostics);
    if (is_well_typed && options.print_after == FrontendStage::types)
      result.text += heading(unit.name, units.size()) + typing::print_signature(unit);
  }
  if (!is_well_typed) return {};
  end_stage(FrontendStage::types);
  if (options.print_after == FrontendStage::types) return result;

  // Elaboration finds the last mistakes in attributes, so it runs even if there have been others.
  result.program = elaborate::elaborate_program(typed, sources, options, diagnostics);
  result.budget = typed.store().budget;
  if (result.program && options.lists_loops) list_loops(typed, sources, result.program->mir);
  end_stage(FrontendStage::core);
  return result;
}

}  // namespace miser
