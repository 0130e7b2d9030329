#include "driver/source_stages.h"

#include "driver/stopwatch.h"
#include "frontend/debug_variables.h"
#include "runtime/library_text.h"

namespace miser {
namespace {

bool debugs_variables(const Compilation& compilation) {
  return compilation.options.debug_information && compilation.options.level == 0 &&
         !compilation.reports_types;
}

FrontendResult run_stages(Compilation& compilation, std::optional<FrontendStage> print_after) {
  constexpr const char* stage_names[] = {"parse", "types", "core"};
  Stopwatch stopwatch(compilation.options.times_passes);
  FrontendOptions options{
      .read_library = library_file,
      .roots = compilation.reports_summaries ? Roots::named : Roots::annotated,
      .observes_variables = compilation.reports_types || debugs_variables(compilation),
      .is_open_ended = compilation.options.makes_unit,
      .lists_loops = compilation.options.lists_loops,
      .adds_shadow_library = compilation.options.borrows.checks_at_run_time,
      .print_after = print_after,
      .on_stage_end = [&](FrontendStage stage) { stopwatch.lap(stage_names[static_cast<int>(stage)]); }};
  return run_frontend(compilation.sources, compilation.units, options, compilation.diagnostics);
}

}  // namespace

void elaborate_sources(Compilation& compilation) {
  FrontendResult result = run_stages(compilation, std::nullopt);
  if (result.program && debugs_variables(compilation)) core::find_debug_variables(*result.program);
  if (result.program) compilation.core = std::move(*result.program);
  compilation.budget = result.budget;
}

std::string print_source_stage(Compilation& compilation, FrontendStage stage) {
  return run_stages(compilation, stage).text;
}

}  // namespace miser
