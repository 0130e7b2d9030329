#include "passes/infer/infer.h"

#include <algorithm>

#include "passes/infer/report/instances.h"
#include "passes/infer/report/tracer.h"
#include "passes/infer/report/warnings.h"
#include "passes/infer/rewrite/rewriter.h"

namespace miser::infer {
namespace {

bool has_promises(const mir::Program& program) {
  const auto& definitions = program.provenance.definitions;
  return std::any_of(definitions.begin(), definitions.end(),
                     [](const Definition& one) { return !one.annotations.promises.empty(); });
}

}  // namespace

Findings infer_types(mir::Program& program, const Settings& settings, const Sources& sources,
                     Diagnostics& diagnostics) {
  Findings findings;
  Inference inference(program, settings.limits);
  bool has_dyn = std::count(inference.touches_dyn.begin(), inference.touches_dyn.end(), true) > 0;
  if (settings.mode == Mode::boxed && !has_dyn && !settings.reports_instances) return findings;

  std::unique_ptr<Watcher> tracer =
      settings.traces ? make_tracer(inference, sources, findings.trace) : nullptr;
  inference.watcher = tracer.get();
  Reach reach = find_reached(inference, inference.infer_program(), settings.reaches_roots);
  inference.watcher = nullptr;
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
