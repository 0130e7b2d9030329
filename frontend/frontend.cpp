#include "frontend/frontend.h"

#include <fmt/core.h>

#include "frontend/attributes/check.h"
#include "frontend/elaborate/elaborate.h"
#include "frontend/matching/exhaustive.h"
#include "frontend/source_loops.h"
#include "frontend/syntax/parse.h"
#include "frontend/syntax/print.h"
#include "frontend/typing/check.h"

namespace miser {
namespace {

struct ParsedUnit {
  std::string name;
  syntax::Tree implementation;
  std::optional<syntax::Tree> interface;
};

std::optional<std::vector<ParsedUnit>> parse_all(Sources& sources, const std::vector<SourceUnit>& units,
                                                 Diagnostics& diagnostics) {
  std::vector<ParsedUnit> parsed;
  parsed.reserve(units.size());
  for (const SourceUnit& unit : units) {
    std::optional<syntax::Tree> interface;
    if (unit.interface) {
      interface = syntax::parse_interface(sources, unit.interface, diagnostics);
      if (!interface) return std::nullopt;
    }
    auto parse = sources[unit.implementation].path.ends_with(".mli") ? syntax::parse_interface
                                                                     : syntax::parse_implementation;
    std::optional<syntax::Tree> implementation = parse(sources, unit.implementation, diagnostics);
    if (!implementation) return std::nullopt;
    parsed.push_back({unit.name, std::move(*implementation), std::move(interface)});
  }
  return parsed;
}

// Null after an error of typing. Misplaced attributes are all reported, so they do not stop the next unit.
const typing::Unit* check(ParsedUnit parsed, typing::Program& typed, const Sources& sources,
                          Diagnostics& diagnostics) {
  const typing::Unit* unit =
      typed.check_unit(std::move(parsed.name), std::move(parsed.implementation), std::move(parsed.interface));
  if (!unit) return nullptr;
  if (unit->interface) check_attributes(*unit->interface, diagnostics);
  check_attributes(unit->implementation, diagnostics);
  if (sources[unit->implementation.file].role == FileRole::given) check_matches(*unit, diagnostics);
  return unit;
}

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

  std::optional<std::vector<ParsedUnit>> parsed = parse_all(sources, units, diagnostics);
  if (!parsed) return {};
  end_stage(FrontendStage::parse);
  if (options.print_after == FrontendStage::parse) {
    for (const ParsedUnit& unit : *parsed) {
      result.text += heading(unit.name, units.size()) + syntax::print(unit.implementation);
    }
    return result;
  }

  typing::Program typed(sources, diagnostics, options.read_library);
  for (ParsedUnit& next : *parsed) {
    const typing::Unit* unit = check(std::move(next), typed, sources, diagnostics);
    if (!unit) return {};
    if (options.print_after == FrontendStage::types) {
      result.text += heading(unit->name, units.size()) + typing::print_signature(*unit);
    }
  }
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
