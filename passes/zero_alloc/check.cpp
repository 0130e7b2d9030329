// Holds each promise against its function's summary.
#include "passes/zero_alloc/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>

#include "ir/loops.h"
#include "passes/zero_alloc/explain.h"
#include "passes/zero_alloc/frames.h"
#include "passes/zero_alloc/loop_promises.h"

namespace miser::zero_alloc {
namespace {

constexpr size_t sites_shown = 20;

struct Obligation {
  FunctionId function;
  DefinitionId definition;
  Promise promise;
};

std::vector<Promise> promises_to_check(const Annotations& annotations, Checking checking) {
  std::vector<Promise> promises;
  if (checking == Checking::none) return promises;
  for (const Promise& promise : annotations.promises) {
    if (checking == Checking::all || !promise.only_when_checking_all) promises.push_back(promise);
  }
  if (checking == Checking::all && annotations.assumption && annotations.assumption->unless_checking_all) {
    promises.push_back({annotations.assumption->attribute});
  }
  return promises;
}

// In source order. An instance must keep its function's promises too, and comes after the generic body.
std::vector<Obligation> obligations_of(const cmm::Program& program, Checking checking) {
  std::vector<Obligation> obligations;
  for (FunctionId function : program.functions.ids()) {
    const Identity& identity = program.functions[function].identity;
    if (!identity.definition || !identity.is_reached || program.functions[function].is_removed()) continue;
    const Annotations& annotations = program.provenance.definitions[identity.definition].annotations;
    for (const Promise& promise : promises_to_check(annotations, checking))
      obligations.push_back({function, identity.definition, promise});
  }
  auto key = [&](const Obligation& obligation) {
    bool is_instance = !program.functions[obligation.function].identity.instance.empty();
    return std::tuple(obligation.promise.attribute, obligation.definition, is_instance, obligation.function);
  };
  std::ranges::sort(obligations, {}, key);
  return obligations;
}

// The parts of the summary that the promise forbids to be `top`, and that are.
std::vector<Outcome> breaches(const Promise& promise, Summary summary) {
  std::vector<Outcome> parts;
  for (Outcome outcome : outcomes) {
    bool is_forbidden = promise.strict || outcome == Outcome::nor || outcome == Outcome::ctl;
    if (is_forbidden && verdict_of(summary, outcome) == Verdict::top) parts.push_back(outcome);
  }
  return parts;
}

Diagnostic error_for(const Obligation& obligation, Explanation explanation, const cmm::Program& program) {
  const Definition& definition = program.provenance.definitions[obligation.definition];
  const Identity& identity = program.functions[obligation.function].identity;
  std::string name = source_name(definition, definition.unit);
  if (!identity.instance.empty())
    name = fmt::format("the instance `{}`", instance_name(definition, identity));
  if (identity.first_call.file)
    explanation.notes.push_back({identity.first_call, name + " is first called here"});
  std::string message = fmt::format("{} may allocate {}", name, describe(explanation.kind));
  if (!obligation.promise.custom_message.empty()) message += ": " + obligation.promise.custom_message;
  if (explanation.kind >= Ending::Kind::raises) message += "\na `strict` promise covers error paths too";
  if (size_t more = explanation.sites_not_shown; more > 0) {
    message += fmt::format("\nthe first {} sites are shown, and there {} {} more", sites_shown,
                           more == 1 ? "is" : "are", more);
  }
  return {Severity::error, Code::zero_alloc, obligation.promise.attribute, std::move(message),
          std::move(explanation.notes)};
}

// Two applications of a functor can break its promise in just the same way.
bool say_the_same(const Diagnostic& a, const Diagnostic& b) {
  auto same_note = [](const Note& x, const Note& y) { return x.span == y.span && x.message == y.message; };
  return a.span == b.span && a.message == b.message && std::ranges::equal(a.notes, b.notes, same_note);
}

// The outermost loops written in the function itself that can allocate and then go round again.
std::set<Span> allocating_loops(const Flow& flow) {
  Loops loops(flow.live_graph());
  auto repeats = [&](BlockId header, const Site& site) {
    const cmm::Block& block = flow.code().blocks[site.block];
    if (site.instr != &block.terminator()) return site.effect.nor == Verdict::top;
    return (site.effect.nor == Verdict::top && loops.contains(header, block.edges.front().target)) ||
           (site.effect.exn == Verdict::top && block.edges.size() > 1 &&
            loops.contains(header, block.edges.back().target));
  };
  std::set<Span> spans;
  for (const Site& site : flow.sites()) {
    Span outermost;
    for (BlockId header = loops.innermost(site.block); header; header = loops.outer(header)) {
      Origin loop = flow.code().blocks[header].loop.origin;
      if (loop.span.file && !loop.inlined && repeats(header, site)) outermost = loop.span;
    }
    if (outermost.file) spans.insert(outermost);
  }
  return spans;
}

// A search that ends in `raise (Found i)` is all error path, which its author may not expect.
void warn_of_exempt_loops(const cmm::Program& program, const Summaries& summaries, Diagnostics& diagnostics) {
  std::set<Span> reported;
  for (const auto& [function, id, promise] : obligations_of(program, summaries.checking)) {
    Summary summary = summaries.of[function];
    bool holds_vacuously =
        summary.nor == Verdict::bot && !promise.strict && breaches(promise, summary).empty();
    if (!holds_vacuously || assumption_on(function, program, summaries.checking) != nullptr) continue;
    const Definition& definition = program.provenance.definitions[id];
    for (Span loop : allocating_loops(Flow(function, program, summaries))) {
      if (!reported.insert(loop).second) continue;
      diagnostics.warning(
          Code::zero_alloc, loop,
          fmt::format("this loop allocates, but {} never returns, so all of it is an error path\n"
                      "write `[@zero_alloc strict]` if the promise should cover the loop",
                      source_name(definition, definition.unit)));
    }
  }
}

}  // namespace

bool has_promises(const cmm::Program& program, Checking checking) {
  const auto& definitions = program.provenance.definitions;
  return std::ranges::any_of(definitions, [&](const Definition& definition) {
    return !promises_to_check(definition.annotations, checking).empty();
  });
}

std::vector<BrokenPromise> broken_promises(const cmm::Program& program, const Summaries& summaries,
                                           const Sources& sources) {
  std::vector<BrokenPromise> broken;
  std::optional<Explainer> explainer;
  std::set<std::pair<DefinitionId, Span>> reported;
  for (const Obligation& obligation : obligations_of(program, summaries.checking)) {
    std::vector<Outcome> parts = breaches(obligation.promise, summaries.of[obligation.function]);
    if (parts.empty() || !reported.emplace(obligation.definition, obligation.promise.attribute).second)
      continue;
    if (!explainer) explainer.emplace(program, summaries, sources);
    Diagnostic error =
        error_for(obligation, explainer->explain(obligation.function, parts, sites_shown), program);
    if (broken.empty() || !say_the_same(broken.back().error, error)) {
      broken.push_back({obligation.function, std::move(error)});
    }
  }
  return broken;
}

void check_promises(const cmm::Program& program, const Summaries& summaries, const Sources& sources,
                    Diagnostics& diagnostics) {
  std::vector<BrokenPromise> broken;
  if (program.provenance.promised_loops.empty()) {
    broken = broken_promises(program, summaries, sources);
  } else {
    cmm::Program with_loops = with_loops_as_functions(program);
    broken = broken_promises(with_loops, summarise(with_loops, summaries.checking), sources);
  }
  for (auto& [function, error] : broken) diagnostics.add(std::move(error));
  warn_of_exempt_loops(program, summaries, diagnostics);
}

}  // namespace miser::zero_alloc
