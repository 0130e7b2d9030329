#include "passes/infer/infer.h"

#include <fmt/core.h>

#include <algorithm>

#include "passes/infer/report/instances.h"
#include "passes/infer/report/text.h"
#include "passes/infer/report/warnings.h"
#include "passes/infer/rewrite/rewriter.h"

namespace miser::infer {
namespace {

bool has_promises(const mir::Program& program) {
  const auto& definitions = program.provenance.definitions;
  return std::any_of(definitions.begin(), definitions.end(),
                     [](const Definition& one) { return !one.annotations.promises.empty(); });
}

// Records the steps in the given files, each with the variables that it has changed.
void record_trace(Inference& inference, const Sources& sources, std::vector<TracedStep>& trace) {
  inference.trace = [&, shown =
                            std::map<std::pair<InstanceId, Span>, Element>()](const TraceStep& step) mutable {
    const Instance& instance = inference.instances[step.instance];
    const mir::Block& block = inference.program.functions[instance.function].blocks[step.block];
    Span span = block.instrs.front().origin.span;
    if (!sources.is_given(span)) return;
    Text text(inference, sources);
    TracedStep& traced = trace.emplace_back(TracedStep{text.call(instance),
                                                       step.depth,
                                                       step.is_constant_frame,
                                                       span,
                                                       {},
                                                       text.element(instance.result),
                                                       step.instance.index,
                                                       instance.limit});
    for (Place place{step.block}; place.index < block.instrs.size(); ++place.index) {
      const auto* observe = block.instrs[place.index].as<mir::Observe>();
      const Site* site = observe != nullptr ? instance.site(place) : nullptr;
      if (site == nullptr) continue;
      const mir::Variable& variable = inference.program.generics.variables[observe->variable];
      Element& known = shown.try_emplace({step.instance, variable.span}, Lattice::bottom).first->second;
      Element joined = inference.lattice.join(known, site->operands[0]);
      if (std::exchange(known, joined) != joined)
        traced.facts.push_back(fmt::format("{} : {}", variable.name, text.element(joined)));
    }
  };
}

}  // namespace

Findings infer_types(mir::Program& program, const Settings& settings, const Sources& sources,
                     Diagnostics& diagnostics) {
  Findings findings;
  Inference inference(program, settings.limits);
  bool has_dyn = std::count(inference.touches_dyn.begin(), inference.touches_dyn.end(), true) > 0;
  if (settings.mode == Mode::boxed && !has_dyn && !settings.reports_instances) return findings;

  if (settings.traces) record_trace(inference, sources, findings.trace);
  Reach reach = find_reached(inference, inference.infer_program(), settings.reaches_roots);
  inference.trace = {};
  if (has_dyn) warn_of_failures(inference, reach, sources, diagnostics);
  if (has_dyn && has_promises(program)) findings.origins = origins_of_allocations(inference, reach, sources);
  if (settings.reports_instances) findings.instances = report_instances(inference, reach, sources);
  Rewriter(inference, reach, settings, sources).run();
  return findings;
}

void add_origins(const Findings& findings, Diagnostic& error) {
  std::vector<Note> notes;
  for (const Note& note : error.notes) {
    notes.push_back(note);
    auto origin = findings.origins.find(note.span);
    if (origin == findings.origins.end() || !origin->second.span.file) continue;
    Note added{origin->second.span, "the type stops being known here: " + origin->second.message};
    auto is_same = [&](const Note& old) { return old.span == added.span && old.message == added.message; };
    if (std::none_of(notes.begin(), notes.end(), is_same)) notes.push_back(std::move(added));
  }
  error.notes = std::move(notes);
}

}  // namespace miser::infer
