#include "commands/audit/findings.h"

#include <algorithm>
#include <map>

#include "driver/report/functions.h"
#include "passes/zero_alloc/explain.h"

namespace miser::audit {
namespace {

// A function's own breaches already include those of the calls that it makes, so they take their place.
void merge(Contradiction& into, const Contradiction& other) {
  if (into.is_of_a_call == other.is_of_a_call) {
    into.breaches.calls += other.breaches.calls;
    into.breaches.allocations += other.breaches.allocations;
  }
  for (Span attribute : other.assumptions) {
    if (std::ranges::count(into.assumptions, attribute) == 0) into.assumptions.push_back(attribute);
  }
}

}  // namespace

Findings::Findings(const Compilation& compilation, const Measurement& measurement)
    : total(measurement.total), probes_of_(compilation.cmm.functions.size()) {
  for (size_t index = 0; index < measurement.probes.size(); ++index) {
    FunctionId function = measurement.plan.probes[index].function;
    if (!function) continue;
    probes_of_[function].push_back(&measurement.probes[index]);
    unjudged_calls += measurement.probes[index].unjudged_calls;
  }
  find_contradictions(compilation, measurement);
  find_hints(compilation, measurement);

  for (size_t index = 0; index < measurement.lines.size(); ++index) {
    if (measurement.lines[index].allocations > 0)
      lines.push_back({measurement.plan.lines[index], measurement.lines[index]});
  }
  std::sort(lines.begin(), lines.end(), [](const AllocatingLine& a, const AllocatingLine& b) {
    return std::tie(b.counts.bytes, a.place) < std::tie(a.counts.bytes, b.place);
  });
}

Totals Findings::totals(const std::vector<FunctionId>& bodies) const {
  Totals totals;
  for (FunctionId body : bodies) {
    for (const Probe* probe : probes_of_[body]) {
      totals.unjudged_calls += probe->unjudged_calls;
      for (End end : judged_ends) {
        totals.counts[end].calls += probe->counts[end].calls;
        totals.counts[end].allocating_calls += probe->counts[end].allocating_calls;
        totals.counts[end].allocations += probe->counts[end].allocations;
        totals.counts[end].bytes += probe->counts[end].bytes;
        totals.contradicting_calls[end] += probe->by_assumption[end].calls + probe->unexplained[end].calls;
      }
    }
  }
  return totals;
}

void Findings::find_contradictions(const Compilation& compilation, const Measurement& measurement) {
  const std::vector<Subject>& subjects = measurement.plan.probes;
  Cause otherwise = compilation.options.summaries_command.empty() ? Cause::compiler : Cause::analysis;
  std::map<std::tuple<Span, End, Cause>, Contradiction> found;

  auto add = [&](const Subject& subject, End end, Breaches breaches, Span attribute) {
    if (breaches.calls == 0) return;
    Span place = subject.owner ? compilation.cmm.provenance.definitions[subject.owner].span : subject.call;
    Contradiction contradiction{
        subject.owner, place,    !subject.function, end, verdict_of(subject.summary, outcome_of(end)),
        breaches,      otherwise};
    if (compilation.sources.is_users(attribute)) {  // A false assumption in the library is Miser's bug.
      contradiction.cause = Cause::assume;
      contradiction.assumptions = {attribute};
    }
    auto [entry, is_new] = found.try_emplace({place, end, contradiction.cause}, contradiction);
    if (!is_new) merge(entry->second, contradiction);
  };
  for (bool of_functions : {true, false}) {  // Those of calls come second: see `merge`.
    for (size_t index = 0; index < subjects.size(); ++index) {
      if (bool(subjects[index].function) != of_functions) continue;
      const Probe& probe = measurement.probes[index];
      for (End end : judged_ends) {
        add(subjects[index], end, probe.unexplained[end], Span{});
        if (probe.by_assumption[end].calls == 0) continue;
        add(subjects[index], end, probe.by_assumption[end],
            subjects.at(probe.blamed[end]).assumption.value().attribute);
      }
    }
  }
  for (auto& [key, contradiction] : found) contradictions.push_back(std::move(contradiction));
}

// An inlined call says nothing of precision, as its caller may have spared it an allocation.
void Findings::find_hints(const Compilation& compilation, const Measurement& measurement) {
  for (const ReportedFunction& function : reported_functions(compilation)) {
    for (FunctionId body : function.bodies) {
      const Probe* own = probes_of_[body].empty() ? nullptr : probes_of_[body].front();
      if (own == nullptr || measurement.plan.probes[own - measurement.probes.data()].is_inlined) continue;
      for (End end : ends) {
        Counts counts = own->counts[end];
        bool is_top = verdict_of(compilation.summaries->of[body], outcome_of(end)) == Verdict::top;
        if (is_top && counts.calls > 0 && counts.allocations == 0) hints.push_back({body, end, counts.calls});
      }
    }
  }
  if (hints.empty() || !compilation.options.summaries_command.empty()) return;  // Only our own have chains.
  zero_alloc::Explainer explainer(compilation.cmm, *compilation.summaries, compilation.sources);
  for (Hint& hint : hints) hint.chain = explainer.explain(hint.body, {outcome_of(hint.end)}, 1).notes;
}

}  // namespace miser::audit
