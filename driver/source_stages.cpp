#include "driver/source_stages.h"

#include "driver/stopwatch.h"
#include "frontend/debug_variables.h"
#include "frontend/typing/check.h"
#include "runtime/library_text.h"

namespace miser {

// The types refer to these copies, since a compilation may be moved.
struct CheckedUnits {
  std::vector<SourceUnit> units;
  Sources sources;
  Diagnostics diagnostics;
  typing::Program typed{sources, diagnostics, library_file};

  explicit CheckedUnits(const Compilation& compilation)
      : units(compilation.units), sources(compilation.sources), diagnostics(compilation.diagnostics) {}
};

namespace {

bool debugs_variables(const Compilation& compilation) {
  return compilation.options.debug_information && compilation.options.level == 0 &&
         !compilation.reports_types;
}

FrontendOptions frontend_options(const Compilation& compilation,
                                 std::optional<FrontendStage> print_after = {}) {
  static constexpr const char* stage_names[] = {"parse", "types", "core"};
  return {
      .read_library = library_file,
      .roots = compilation.reports_summaries ? Roots::named : Roots::annotated,
      .observes_variables = compilation.reports_types || debugs_variables(compilation),
      .is_open_ended = compilation.options.makes_unit,
      .lists_loops = compilation.options.lists_loops,
      .adds_shadow_library = compilation.options.borrows.checks_at_run_time,
      .print_after = print_after,
      .on_stage_end = [stopwatch = Stopwatch(compilation.options.times_passes)](FrontendStage stage) mutable {
        stopwatch.lap(stage_names[static_cast<int>(stage)]);
      }};
}

FrontendResult run_stages(Compilation& compilation, std::optional<FrontendStage> print_after) {
  FrontendOptions options = frontend_options(compilation, print_after);
  std::shared_ptr<CheckedUnits> checked = std::move(compilation.checked);
  if (!checked || print_after || checked->units != compilation.units)
    return run_frontend(compilation.sources, compilation.units, options, compilation.diagnostics);
  FrontendResult result = elaborate_units(checked->typed, checked->sources, options, checked->diagnostics);
  compilation.sources = std::move(checked->sources);
  compilation.diagnostics = std::move(checked->diagnostics);
  return result;
}

}  // namespace

std::shared_ptr<CheckedUnits> check_ahead(const Compilation& compilation,
                                          std::function<void(const syntax::Name&)> on_unit_name) {
  auto checked = std::make_shared<CheckedUnits>(compilation);
  checked->typed.on_unit_name(std::move(on_unit_name));
  bool is_well_typed = check_units(checked->typed, checked->sources, checked->units,
                                   frontend_options(compilation), checked->diagnostics)
                           .has_value();
  return is_well_typed && !checked->diagnostics.has_errors() ? checked : nullptr;
}

void elaborate_sources(Compilation& compilation) {
  FrontendResult result = run_stages(compilation, std::nullopt);
  if (result.program && debugs_variables(compilation)) core::find_debug_variables(*result.program);
  if (result.program) compilation.core = std::move(*result.program);
  compilation.budget = result.budget;
  compilation.scopes = std::move(result.scopes);
}

std::string print_source_stage(Compilation& compilation, FrontendStage stage) {
  return run_stages(compilation, stage).text;
}

}  // namespace miser
