#include "passes/zero_alloc/witnesses.h"

#include <queue>

namespace miser::zero_alloc {
namespace {

constexpr size_t steps_of_cut_chain = 4;

// The paths that one `top` of the site's effect makes allocate, and the exceptions that take them.
Catching contribution(const Site& site, Outcome via, Outcome outcome) {
  if (via == Outcome::nor) return {{}, site.next.after(Verdict::top)};
  if (via == Outcome::div) return {{}, {{.div = Verdict::top}}};
  if (via == Outcome::ctl) return {{}, {{.ctl = Verdict::top}}};
  Catching all;
  for (const auto& [caught, then] : site.handlers) {
    if (caught.allocating.empty() || verdict_of(then.summary(), outcome) != Verdict::top) continue;
    all.caught.add(caught);
    all.then.add(then);
  }
  return all;
}

// A chain ends at an assumption, whatever the assumed code does.
FunctionId visible_callee(const cmm::Instr& instr, const cmm::Program& program, Checking checking) {
  const auto* call = instr.as<Call>();
  if (call == nullptr || program.functions[call->callee].is_removed()) return {};
  bool is_assumed = assumption_on(instr, program, checking) || assumption_on(call->callee, program, checking);
  return is_assumed ? FunctionId() : call->callee;
}

// Keeps the best chain from each place. They are in source order already.
std::vector<Chain> one_for_each_place(std::vector<Chain> chains) {
  auto cost = [](const Chain& chain) {
    uint64_t notes = 0;
    for (const Witness* step : chain.steps) notes += step->notes;
    return std::tuple(chain.end, notes, chain.steps.front()->outcome);
  };
  std::vector<Chain> kept;
  for (Chain& chain : chains) {
    if (kept.empty() || kept.back().steps.front()->place != chain.steps.front()->place) {
      kept.push_back(std::move(chain));
    } else if (cost(chain) < cost(kept.back())) {
      kept.back() = std::move(chain);
    }
  }
  return kept;
}

}  // namespace

Witnesses::Witnesses(const Evidence& evidence) : Evidence(evidence) {
  for (FunctionId function : program_.functions.ids()) {
    components_[summaries_.component[function]].push_back(function);
    find_witnesses(function);
  }
  for (uint32_t component = 0; component < components_.size(); ++component) find_shortest(component);
}

void Witnesses::find_witnesses(FunctionId function) {
  auto is_top = [](Summary summary, Outcome outcome) { return verdict_of(summary, outcome) == Verdict::top; };
  Summary summary = summaries_.of[function];
  if (program_.functions[function].is_removed()) return;
  if (join(join(summary.nor, summary.exn), join(summary.div, summary.ctl)) != Verdict::top) return;

  std::vector<Witness>& witnesses = witnesses_[function];
  for (const Site& site : Flow(function, program_, summaries_).sites()) {
    std::vector<Frame> frames = frames_of(site.instr->origin, function, program_);
    auto notes = uint32_t(std::ranges::count_if(frames, [&](const Frame& frame) { return is_shown(frame); }));
    FunctionId down = visible_callee(*site.instr, program_, summaries_.checking);
    for (Outcome via : outcomes) {
      for (Outcome outcome : outcomes) {
        if (!is_top(site.effect, via) || !is_top(summary, outcome)) continue;
        auto [caught, then] = contribution(site, via, outcome);
        if (!is_top(then.summary(), outcome)) continue;
        witnesses.push_back({function, site, via, outcome, frames.front().span, notes, down,
                             caught.allocating, then.raised.allocating});
      }
    }
  }
  std::ranges::stable_sort(witnesses, std::less(), &Witness::place);
}

// The components that this one calls are done. No chain found goes through `avoided`.
void Witnesses::find_shortest(uint32_t component, FunctionId avoided) {
  std::vector<const Witness*> candidates;
  std::map<std::pair<FunctionId, Outcome>, std::vector<size_t>> waiting_for;
  // Notes, then the candidate: ties go to the first in the source.
  using Entry = std::pair<uint64_t, size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> ready;
  for (FunctionId function : components_[component]) {
    shortest_[function] = {};
    if (function == avoided) continue;
    for (const Witness& witness : witnesses_[function]) {
      if (witness.down && summaries_.component[witness.down] == component) {
        waiting_for[{witness.down, witness.via}].push_back(candidates.size());
      } else {
        ready.emplace(notes_from(witness), candidates.size());
      }
      candidates.push_back(&witness);
    }
  }
  while (!ready.empty()) {
    auto [notes, candidate] = ready.top();
    ready.pop();
    const Witness& witness = *candidates[candidate];
    Shortest& shortest = shortest_[witness.function][size_t(witness.outcome)];
    if (shortest.first != nullptr) continue;
    shortest = {&witness, notes};
    for (size_t caller : waiting_for[{witness.function, witness.outcome}]) {
      ready.emplace(notes + candidates[caller]->notes, caller);
    }
  }
  if (avoided) budget_ -= int64_t(candidates.size());
}

// The chain's next step. Where it goes on by an exception, that must be one of those that make it count.
const Witness* Witnesses::below(const Chain& chain, const Constructors& wanted) const {
  const Witness& last = *chain.steps.back();
  const Witness* best = below(last).first;
  auto fits = [&](const Witness& one) {
    return !(one.raised & wanted).empty() && std::ranges::count(chain.steps, &one) == 0;
  };
  if (last.via != Outcome::exn || best == nullptr || fits(*best)) return best;
  for (const Witness& other : witnesses_[last.down]) {
    if (other.outcome == Outcome::exn && fits(other) &&
        (!fits(*best) || notes_from(other) < notes_from(*best)))
      best = &other;
  }
  return best;
}

const Witness& Witnesses::cause(const Witness& first) const {
  const Witness* step = &first;
  while (step->down && below(*step).first != nullptr) step = below(*step).first;
  return *step;
}

Chain Witnesses::follow(const Witness& first, bool is_short) {
  Chain chain{{&first}};
  Constructors wanted;
  for (const Witness* step = &first; step->down; chain.steps.push_back(step)) {
    if (step->down == first.function) return {chain.steps, Chain::End::recursion};
    wanted = (wanted & step->caught).empty() ? step->caught : wanted & step->caught;
    step = below(chain, wanted);
    if (step == nullptr || (chain.steps.size() >= steps_of_cut_chain && (is_short || --budget_ < 0)))
      return {chain.steps, Chain::End::cut};
  }
  return chain;
}

// Where the shortest chain comes back to the function, a longer one may not.
void Witnesses::avoid_recursion(FunctionId function, std::vector<Chain>& chains) {
  auto comes_back = [](const Chain& chain) {
    return chain.end == Chain::End::recursion && chain.steps.size() > 1;
  };
  if (budget_ < 0 || std::ranges::none_of(chains, comes_back)) return;
  find_shortest(summaries_.component[function], function);
  for (Chain& chain : chains) {
    const Witness& first = *chain.steps.front();
    if (comes_back(chain) && below(first).first != nullptr) chain = follow(first);
  }
  find_shortest(summaries_.component[function]);
}

// Whether the chain goes through a copy of its own function, inlined into itself or into a callee.
bool Witnesses::enters_copy_of_itself(const Chain& chain) const {
  std::vector<DefinitionId> owners;
  for (const Witness* step : chain.steps) {
    for (const Frame& frame : frames_of(step->site.instr->origin, step->function, program_))
      owners.push_back(frame.owner);
  }
  return owners.front() && std::ranges::count(owners, owners.front()) > 1;
}

std::vector<Chain> Witnesses::chains(FunctionId function, const std::vector<Outcome>& forbidden) {
  auto is_forbidden = [&](Outcome outcome) { return std::ranges::count(forbidden, outcome) > 0; };
  std::vector<Chain> chains;
  for (const Witness& witness : witnesses_[function]) {
    if (is_forbidden(witness.outcome)) chains.push_back(follow(witness));
  }
  avoid_recursion(function, chains);

  // A recursive call that only repeats the function's other sites tells nothing new. One that brings in
  // another outcome does: the function may catch what it raises itself.
  auto repeats = [&](const Chain& chain) {
    return (chain.end == Chain::End::recursion && is_forbidden(chain.steps.back()->via)) ||
           enters_copy_of_itself(chain);
  };
  if (!std::ranges::all_of(chains, repeats)) std::erase_if(chains, repeats);
  return one_for_each_place(std::move(chains));
}

}  // namespace miser::zero_alloc
