#include "passes/zero_alloc/flow.h"

#include <algorithm>
#include <map>

#include "ir/dataflow.h"
#include "ir/edit.h"
#include "ir/loops.h"

namespace miser::zero_alloc {
namespace {

Paths joined(const std::vector<Paths>& cases) {
  Paths all;
  for (const Paths& one : cases) all.add(one);
  return all;
}

// For each header, whether an edge of any kind leaves its loop.
Table<BlockId, uint8_t> loops_with_exits(const Cfg& cfg, const Loops& loops) {
  Table<BlockId, uint8_t> has_exit(cfg.size(), 0);
  for (BlockId from : cfg.order) {
    for (BlockId to : cfg.successors[from]) {
      for (BlockId loop = loops.innermost(from); loop && !loops.contains(loop, to);
           loop = loops.outer(loop)) {
        has_exit[loop] = 1;
      }
    }
  }
  return has_exit;
}

// The first term that has a path with the new verdict, or else the instruction that allocates on the way to
// one.
std::optional<Rise> find_rise(const Visit& visit) {
  for (Verdict verdict : {Verdict::top, Verdict::safe}) {
    for (Outcome outcome : outcomes) {
      if (verdict_of(visit.value, outcome) != verdict || verdict_of(visit.before, outcome) == verdict)
        continue;
      for (size_t index = 0; index < visit.terms.size(); ++index) {
        const Term& term = visit.terms[index];
        bool goes_on = term.instr != nullptr && outcome == Outcome::nor && verdict == Verdict::safe;
        if (verdict_of(term.value, outcome) == verdict && !goes_on) {
          bool is_callees = term.instr != nullptr && term.instr->is<Call>() && verdict == Verdict::top;
          return Rise{outcome, index, term.target || is_callees};
        }
        if (term.instr != nullptr && term.value.nor == Verdict::top) return Rise{outcome, index, false};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

void Paths::add(const Paths& other) {
  ends = join(ends, other.ends);
  raised.add(other.raised);
  passes_on = join(passes_on, other.passes_on);
}

// With no handler, the exceptions leave the function.
std::vector<Catching> Flow::catchings(const Raised& raised, const Value* at_handler) const {
  if (at_handler == nullptr) return {{raised, {.raised = raised}}};
  std::vector<Catching> found;
  for (size_t index = 0; index < at_handler->size(); ++index) {
    Raised caught = raised.among(handlers_.cases()[index]);
    Paths then = (*at_handler)[index].after(caught.verdict());
    then.raised.add(caught.after((*at_handler)[index].passes_on));
    then.passes_on = Verdict::bot;
    if (!caught.any.empty()) found.push_back({caught, then});
  }
  return found;
}

// The instruction's equation, without what an exception edge adds.
void Flow::step_back(const cmm::Instr& instr, bool has_handler, Value& value) const {
  Summary own = effect(instr);
  if (own == returns) return;
  Paths leaving{{.div = own.div, .ctl = own.ctl}};
  if (!has_handler && handlers_.passes_on(instr)) leaving.passes_on = own.exn;
  if (!has_handler && !handlers_.passes_on(instr)) leaving.raised = handlers_.raised_by(instr, own.exn);
  for (Paths& paths : value) (paths = paths.after(own.nor)).add(leaving);
}

// `seq` distributes over `join`, so the terminator's equation can be taken one edge at a time.
struct Flow::Equations {
  using Fact = Value;
  static constexpr Direction direction = Direction::backward;
  const Flow& flow;
  std::vector<Visit>* visits;
  mutable std::vector<Term> edge_terms;  // Of the visit in hand, if visits are recorded.
  mutable std::map<BlockId, Value> recorded;

  Value bottom() const { return Value(flow.handlers_.cases().size()); }
  static void join(Value& into, const Value& other) {
    for (size_t index = 0; index < into.size(); ++index) into[index].add(other[index]);
  }

  void transfer(BlockId from, size_t edge, Value& value) const {
    const cmm::Block& block = flow.code().blocks[from];
    Summary effect = flow.effect(block.terminator());
    auto record = [&](Term::Kind kind) {
      if (visits != nullptr) edge_terms.push_back({kind, joined(value).summary(), block.edges[edge].target});
    };
    if (!flow.is_exception_edge(block.edges[edge])) {
      for (size_t index = 0; index < value.size(); ++index) {
        if (!flow.handlers_.admits(from, edge, index)) value[index] = {};
      }
      record(Term::Kind::successor);
      for (Paths& paths : value) paths = paths.after(effect.nor);
      return;
    }
    if (!flow.handlers_.passes_on(block.terminator())) {
      Paths all;
      for (const Catching& one :
           flow.catchings(flow.handlers_.raised_by(block.terminator(), effect.exn), &value))
        all.add(one.then);
      value.assign(value.size(), all);
    }
    record(Term::Kind::handler);
  }

  // Adds the paths that take no edge: the function returns, or an exception leaves it.
  void add_exits(const cmm::Block& block, Value& value) const {
    Value outside(value.size(), {block.edges.empty() ? returns : Summary{}});
    flow.step_back(block.terminator(), has_exception_edge(flow.code(), block), outside);
    join(value, outside);
  }

  Value before_terminator(BlockId id) const {
    const cmm::Block& block = flow.code().blocks[id];
    Value value = bottom();
    for (size_t edge = 0; edge < block.edges.size(); ++edge) {
      Value across = flow.at_start_[block.edges[edge].target];
      transfer(id, edge, across);
      join(value, across);
    }
    add_exits(block, value);
    return value;
  }

  void transfer(BlockId id, Value& value) const {
    const cmm::Block& block = flow.code().blocks[id];
    add_exits(block, value);
    for (auto instr = block.instrs.rbegin(); ++instr != block.instrs.rend();)
      flow.step_back(*instr, false, value);
    for (Paths& paths : value) paths.add({flow.of_loop_[id]});
    if (visits != nullptr) record_visit(id, value);
  }

  void record_visit(BlockId id, const Value& value) const {
    Value before = std::exchange(recorded.try_emplace(id, bottom()).first->second, value);
    visits->push_back(
        {id, joined(before).summary(), joined(value).summary(), take_terms(id), before != value});
    visits->back().rise = find_rise(visits->back());
  }

  std::vector<Term> take_terms(BlockId id) const {
    const cmm::Block& block = flow.code().blocks[id];
    std::vector<Term> edges = std::exchange(edge_terms, {});
    std::vector<Term> terms;
    if (flow.of_loop_[id] != Summary{}) terms.push_back({Term::Kind::loop, flow.of_loop_[id]});
    for (const cmm::Instr& instr : block.instrs) {
      Summary own = flow.effect(instr);
      if (&instr == &block.terminator() && has_exception_edge(flow.code(), block)) {
        terms.push_back(edges.back());
        edges.pop_back();
        own.exn = Verdict::bot;
      }
      if (flow.effect(instr) != returns) terms.push_back({Term::Kind::instruction, own, {}, &instr});
    }
    terms.insert(terms.end(), edges.begin(), edges.end());
    if (block.edges.empty() && flow.effect(block.terminator()).nor != Verdict::bot)
      terms.push_back({Term::Kind::exit, returns});
    return terms;
  }
};

struct Flow::Reach {
  using Fact = std::vector<uint8_t>;
  static constexpr Direction direction = Direction::forward;
  const Flow& flow;

  Fact bottom() const { return Fact(flow.handlers_.cases().size()); }
  static void join(Fact& into, const Fact& other) {
    for (size_t index = 0; index < into.size(); ++index) into[index] |= other[index];
  }

  void transfer(BlockId block, Fact& fact) const {
    if (block == entry_block) fact.back() = 1;
    if (flow.reached_count(block) < flow.code().blocks[block].instrs.size()) fact = bottom();
  }

  void transfer(BlockId from, size_t edge, Fact& fact) const {
    const cmm::Block& block = flow.code().blocks[from];
    if (fact == bottom() || flow.handlers_.passes_on(block.terminator())) return;
    Summary effect = flow.effect(block.terminator());
    Raised raised = flow.handlers_.raised_by(block.terminator(), effect.exn);
    for (size_t index = 0; index < fact.size(); ++index) {
      fact[index] =
          flow.is_exception_edge(block.edges[edge])
              ? !(raised.any & flow.handlers_.cases()[index]).empty()
              : fact[index] != 0 && effect.nor != Verdict::bot && flow.handlers_.admits(from, edge, index);
    }
  }
};

Flow::Flow(FunctionId function, const cmm::Program& program, const Summaries& summaries, Phase phase,
           std::vector<Visit>* visits)
    : function_(function),
      program_(program),
      summaries_(summaries),
      cfg_(cfg_of(code())),
      handlers_(code(), cfg_, program, summaries),
      of_loop_(code().blocks.size()) {
  Loops loops(cfg_);
  for (BlockId header : loops.headers()) of_loop_[header] = may_not_end;
  at_start_ = solve(cfg_, Equations{*this, visits});
  if (phase != Phase::complete || loops.headers().empty()) return;

  // `while true` is endless even if a bounds check or a `failwith` can end it. A loop that builds an
  // error message cannot reach a return either, but it is marked `finishes`.
  Table<BlockId, uint8_t> has_exit = loops_with_exits(cfg_, loops);
  bool any_is_endless = false;
  for (BlockId header : loops.headers()) {
    bool may_finish = at_start(header).ends.nor != Verdict::bot || code().blocks[header].loop.finishes;
    if (has_exit[header] != 0 && may_finish) continue;
    of_loop_[header] = join(may_not_end, is_control_flow);
    any_is_endless = true;
  }
  if (!any_is_endless) return;
  if (visits != nullptr) visits->clear();
  at_start_ = solve(cfg_, Equations{*this, visits});
}

Paths Flow::at_start(BlockId block) const { return joined(at_start_[block]); }

bool Flow::is_exception_edge(const Edge& edge) const { return is_landing(code().blocks[edge.target]); }

// How many of the block's instructions a path that enters it can reach.
size_t Flow::reached_count(BlockId block) const {
  const std::vector<cmm::Instr>& instrs = code().blocks[block].instrs;
  size_t count = 1;
  while (count < instrs.size() && effect(instrs[count - 1]).nor != Verdict::bot) ++count;
  return count;
}

BlockList Flow::live_successors(BlockId id) const {
  const cmm::Block& block = code().blocks[id];
  BlockList successors;
  if (reached_count(id) < block.instrs.size()) return successors;
  Summary last = effect(block.terminator());
  for (const Edge& edge : block.edges) {
    if ((is_exception_edge(edge) ? last.exn : last.nor) != Verdict::bot) successors.push_back(edge.target);
  }
  return successors;
}

Cfg Flow::live_graph() const {
  Cfg::Neighbours successors(code().blocks.size());
  for (BlockId block : successors.ids()) successors[block] = live_successors(block);
  return Cfg(std::move(successors));
}

std::vector<Site> Flow::sites() const {
  std::vector<Site> sites;
  Equations equations{*this, nullptr};
  Table<BlockId, Reach::Fact> reach = solve(cfg_, Reach{*this});
  reach[entry_block].back() = 1;
  for (BlockId id : live_graph().order) {
    if (std::ranges::count(reach[id], 1) == 0) continue;
    const cmm::Block& block = code().blocks[id];
    const Value* at_handler =
        has_exception_edge(code(), block) ? &at_start_[block.edges.back().target] : nullptr;
    Value next(reach[id].size(), {block.edges.empty() ? returns : Summary{}});
    if (block.edges.size() > (at_handler != nullptr ? 1 : 0)) next = at_start_[block.edges.front().target];
    size_t reached = reached_count(id);
    for (size_t index = block.instrs.size(); index-- > 0;) {
      const cmm::Instr& instr = block.instrs[index];
      bool is_last = &instr == &block.terminator();
      if (Summary own = effect(instr); index < reached && own != returns) {
        Site site{id,     uint32_t(index),
                  &instr, own,
                  {},     catchings(handlers_.raised_by(instr, own.exn), is_last ? at_handler : nullptr)};
        for (size_t caught = 0; caught < next.size(); ++caught) {
          if (reach[id][caught] == 0) continue;
          site.next.add(next[caught]);
          site.next.raised.add(Raised::of(handlers_.cases()[caught], next[caught].passes_on));
        }
        sites.push_back(std::move(site));
      }
      if (is_last) next = equations.before_terminator(id);
      if (!is_last) step_back(instr, false, next);
    }
  }
  return sites;
}

}  // namespace miser::zero_alloc
