// `miser build -c`: checks one unit, and writes its unit file.

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "commands/commands.h"
#include "driver/exit_status.h"
#include "driver/report/functions.h"
#include "driver/runner.h"
#include "driver/units/unit_file.h"
#include "passes/zero_alloc/explain.h"
#include "support/failure.h"
#include "support/files.h"

namespace miser {
namespace {

std::string only_source(const Options& options) {
  bool has_ml = std::ranges::any_of(options.files, [](auto& file) { return file.ends_with(".ml"); });
  auto is_source = [&](const std::string& file) { return file.ends_with(has_ml ? ".ml" : ".mli"); };
  if (std::ranges::count_if(options.files, is_source) != 1) {
    throw Failure(
        "-c checks one unit, so it needs just one .ml file\nOther units are found with -I, or named as "
        ".miser files.");
  }
  return *std::ranges::find_if(options.files, is_source);
}

// The four values of each function of the unit, and a chain for each `top`.
Json summaries_of(const SourceUnit& unit, const Compilation& compilation) {
  const Options& options = compilation.options;
  zero_alloc::Explainer explainer(compilation.cmm, *compilation.summaries, compilation.sources);
  Json functions = Json::array();
  for (const ReportedFunction& function : reported_functions(compilation)) {
    const Definition& definition = compilation.cmm.provenance.definitions[function.definition];
    if (definition.span.file != unit.implementation) continue;
    Json entry = {{"name", definition.name}, {"line", compilation.sources.position(definition.span).line}};
    entry.update(to_json(function.summary));
    for (zero_alloc::Outcome outcome : zero_alloc::outcomes) {
      auto body = std::ranges::find_if(function.bodies, [&](FunctionId id) {
        return verdict_of(compilation.summaries->of[id], outcome) == Verdict::top;
      });
      if (verdict_of(function.summary, outcome) != Verdict::top) continue;
      entry["chains"][std::string(name_of(outcome))] =
          notes_to_json(explainer.explain(*body, {outcome}, 1).notes, compilation.sources);
    }
    functions.push_back(std::move(entry));
  }
  Json flags = {{"level", options.level},
                {"disabled_passes", options.disabled_passes},
                {"inline_limit", options.optimiser.inline_limit},
                {"checks_all", options.checking == zero_alloc::Checking::all}};
  return {{"compiler", MISER_VERSION}, {"flags", flags}, {"functions", functions}};
}

units::UnitFile unit_file_of(const SourceUnit& unit, const Compilation& compilation) {
  auto stored = [&](FileId file) {
    return units::StoredSource{compilation.sources[file].path, compilation.sources[file].text};
  };
  units::UnitFile file{unit.name, stored(unit.implementation)};
  if (unit.interface) file.interface = stored(unit.interface);
  for (const SourceUnit& other : compilation.units) {
    if (&other == &unit) break;
    file.dependencies.push_back({other.name, units::hash_of(other, compilation.sources)});
  }
  return file;
}

}  // namespace

int commands::build_unit(const Options& options) {
  std::string source = only_source(options);
  std::string output = options.output;
  if (output.empty()) output = std::filesystem::path(source).replace_extension(".miser");
  Compilation compilation(options);
  refuse_to_overwrite_input(output, compilation);
  compilation.reports_summaries = true;
  compile_through_checks(compilation);
  if (int status = report_diagnostics(compilation)) return status;

  const SourceUnit& unit = *std::ranges::find_if(compilation.units, [&](const SourceUnit& each) {
    return each.implementation && compilation.sources[each.implementation].path == source &&
           !compilation.stored_units.contains(each.name);
  });
  write_file(output, units::encode(unit_file_of(unit, compilation), summaries_of(unit, compilation)));
  return exit_status::fine;
}

}  // namespace miser
