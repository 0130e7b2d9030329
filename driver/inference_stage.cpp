#include "driver/inference_stage.h"

#include <algorithm>

#include "driver/runner.h"
#include "passes/infer/infer.h"

namespace miser {

void infer_types(Compilation& compilation, const FollowUp& members) {
  Options& options = compilation.options;
  infer::Settings settings{.limits = options.limits,
                           .keeps_calls = options.optimiser.measuring == Measuring::all,
                           .keeps_methods = compilation.reports_summaries,
                           .reaches_roots = options.makes_unit,
                           .reports_instances = compilation.reports_types,
                           .traces = options.traces};
  settings.improve_plain_code = [&](FunctionId function, const infer::PlainSteps& steps) {
    compilation.plain_steps = &steps;
    members(function);
    compilation.plain_steps = nullptr;
  };
  bool may_specialise =
      std::ranges::any_of(pipeline(), [](const Pass& pass) { return includes(pass, "specialise"); });
  if (!may_specialise || !take_step(compilation, find_pass("specialise"))) settings.mode = infer::Mode::boxed;
  if (options.checks_types) {
    settings.mode = infer::Mode::checked;
    options.checking = zero_alloc::Checking::none;
  }
  compilation.findings = std::make_shared<infer::Findings>(
      infer::infer_types(compilation.mir, settings, compilation.sources, compilation.diagnostics));
  compilation.mir.is_inferred = true;
}

bool call_known_closures(Compilation& compilation, FunctionId /*function*/) {
  return compilation.plain_steps->call_known_closures(compilation.remarks);
}

bool propagate_constants(Compilation& compilation, FunctionId /*function*/) {
  return compilation.plain_steps->propagate_constants(compilation.remarks);
}

void report_with_origins(Compilation& compilation, const Diagnostics& found) {
  for (const Diagnostic& one : found.all()) {
    Diagnostic& copy = compilation.diagnostics.add(one);
    if (compilation.findings) infer::add_origins(*compilation.findings, copy);
  }
}

}  // namespace miser
