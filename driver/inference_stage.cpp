#include "driver/inference_stage.h"

#include "driver/runner.h"
#include "passes/infer/infer.h"

namespace miser {

void infer_types(Compilation& compilation) {
  Options& options = compilation.options;
  infer::Settings settings{.limits = options.limits,
                           .keeps_calls = options.optimiser.measuring == Measuring::all,
                           .keeps_methods = compilation.reports_summaries,
                           .reaches_roots = options.makes_unit,
                           .reports_instances = compilation.reports_types,
                           .traces = options.traces};
  if (!is_enabled(find_pass("specialise"), options)) settings.mode = infer::Mode::boxed;
  if (options.checks_types) {
    settings.mode = infer::Mode::checked;
    options.checking = zero_alloc::Checking::none;
  }
  compilation.findings = std::make_shared<infer::Findings>(
      infer::infer_types(compilation.mir, settings, compilation.sources, compilation.diagnostics));
}

void report_with_origins(Compilation& compilation, const Diagnostics& found) {
  Diagnostics& all = compilation.diagnostics;
  for (const Diagnostic& one : found.all()) {
    Diagnostic& copy = one.severity == Severity::error ? all.error(one.code, one.span, "")
                                                       : all.warning(one.code, one.span, "");
    copy = one;
    if (compilation.findings) infer::add_origins(*compilation.findings, copy);
  }
}

}  // namespace miser
