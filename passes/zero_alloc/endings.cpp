#include "passes/zero_alloc/endings.h"

#include <deque>

#include "ir/components.h"
#include "ir/edit.h"

namespace miser::zero_alloc {

using Kind = Ending::Kind;

// A function that has no reason of its own takes that of a callee.
Endings::Endings(const Evidence& evidence) : Evidence(evidence), of_ctl_(program_.functions.size()) {
  CallGraph waiting_for(program_.functions.size());
  std::vector<FunctionId> explained;
  for (FunctionId function : program_.functions.ids()) {
    if (summaries_.of[function].ctl == Verdict::bot || program_.functions[function].is_removed()) continue;
    Flow flow(function, program_, summaries_);
    std::optional<Ending>& ending = of_ctl_[function];
    Cfg live = flow.live_graph();
    for (BlockId block : live.order) {
      if (ending || !flow.is_endless(block)) continue;
      ending = Ending{Kind::endless_loop, users_span(flow.code().blocks[block].loop.origin, function)};
    }
    for (const Site& site : flow.sites()) {
      if (ending || site.effect.ctl == Verdict::bot) continue;
      ending = control_flow_of(*site.instr, function);
      if (!ending) waiting_for[site.instr->as<Call>()->callee].push_back(function);
    }
    if (ending) explained.push_back(function);
  }
  for (size_t next = 0; next < explained.size(); ++next) {
    for (FunctionId caller : waiting_for[explained[next]]) {
      if (of_ctl_[caller]) continue;
      of_ctl_[caller] = of_ctl_[explained[next]];
      explained.push_back(caller);
    }
  }
}

// The innermost span that a note could point at.
Span Endings::users_span(Origin origin, FunctionId function) const {
  Span span;
  for (const Frame& frame : frames_of(origin, function, program_)) {
    if (is_shown(frame)) span = frame.span;
  }
  return span;
}

// For an instruction whose `ctl` is above `bot`.
std::optional<Ending> Endings::control_flow_of(const cmm::Instr& instr, FunctionId function) const {
  Span here = users_span(instr.origin, function);
  const auto* call = instr.as<Call>();
  if (call == nullptr) return Ending{instr.is<CallExternal>() ? Kind::exit : Kind::notrace, here};
  if (is_endless_recursion(function, call->callee, summaries_)) return Ending{Kind::endless_recursion, here};
  std::optional<Ending> ending = of_ctl_[call->callee];
  if (ending && !ending->where.file) ending->where = here;
  return ending;
}

std::optional<Ending> Endings::in_block(const Flow& flow, const Witness& witness, BlockId id,
                                        size_t start) const {
  const cmm::Block& block = flow.code().blocks[id];
  bool wants_ctl = witness.outcome == Outcome::ctl;
  if (wants_ctl && start == 0 && flow.is_endless(id))
    return Ending{Kind::endless_loop, users_span(block.loop.origin, witness.function)};
  for (size_t index = start; index < block.instrs.size(); ++index) {
    Summary effect = flow.effect(block.instrs[index]);
    if (wants_ctl && effect.ctl != Verdict::bot)
      return control_flow_of(block.instrs[index], witness.function);
    if (effect.nor == Verdict::bot) return std::nullopt;
  }
  if (!wants_ctl && block.edges.empty()) return Ending{Kind::returns};
  return std::nullopt;
}

// Forwards from the site, through as few handlers as will do: a handler is named only if it is to blame.
Ending Endings::search(const Witness& witness) const {
  if (witness.outcome == Outcome::exn) return {Kind::raises};
  if (witness.outcome == Outcome::div) return {Kind::may_not_end};
  const Site& site = witness.site;
  Ending fallback{witness.outcome == Outcome::nor ? Kind::returns : Kind::endless_loop};
  if (witness.via == Outcome::ctl) return control_flow_of(*site.instr, witness.function).value_or(fallback);

  struct Point {
    BlockId block;
    size_t index;
    std::optional<Span> handler;
  };
  Flow flow(witness.function, program_, summaries_);
  const auto& blocks = flow.code().blocks;
  std::deque<Point> pending;
  auto enter = [&](BlockId block, std::optional<Span> handler) {
    if (!is_landing(blocks[block])) return pending.push_front({block, 0, handler});
    pending.push_back({block, 0, users_span(blocks[block].instrs.front().origin, witness.function)});
  };
  if (site.instr != &blocks[site.block].terminator() || blocks[site.block].edges.empty()) {
    pending.push_back({site.block, site.index + 1});
  } else {
    const std::vector<Edge>& edges = blocks[site.block].edges;
    enter((witness.via == Outcome::exn ? edges.back() : edges.front()).target, std::nullopt);
  }

  Table<BlockId, uint8_t> is_visited(blocks.size(), 0);
  while (!pending.empty()) {
    Point point = pending.front();
    pending.pop_front();
    if (point.index == 0 && std::exchange(is_visited[point.block], 1) != 0) continue;
    if (std::optional<Ending> ending = in_block(flow, witness, point.block, point.index)) {
      return {ending->kind, ending->where, point.handler};
    }
    for (BlockId successor : flow.live_successors(point.block)) enter(successor, point.handler);
  }
  return fallback;
}

}  // namespace miser::zero_alloc
