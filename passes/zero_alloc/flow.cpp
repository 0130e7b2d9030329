#include "passes/zero_alloc/flow.h"

#include "ir/dataflow.h"
#include "ir/edit.h"
#include "ir/loops.h"

namespace miser::zero_alloc {
namespace {

// What follows a terminator where it has no edge to follow: the function returns, or the exception leaves.
Summary next_outside(const cmm::Block& block) { return block.edges.empty() ? returns : Summary{}; }
Summary handler_outside(const cmm::Function& function, const cmm::Block& block) {
  return has_exception_edge(function, block) ? Summary{} : raises;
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

}  // namespace

// `seq` distributes over `join`, so the terminator's equation can be taken one edge at a time.
struct Flow::Equations {
  using Fact = Summary;
  static constexpr Direction direction = Direction::backward;
  const Flow& flow;
  std::vector<Visit>* visits;

  static Summary bottom() { return {}; }
  static void join(Summary& into, Summary other) { into = miser::join(into, other); }

  void transfer(BlockId from, size_t edge, Summary& value) const {
    const cmm::Block& block = flow.code().blocks[from];
    Summary effect = flow.effect(block.terminator());
    value = seq(flow.is_exception_edge(block.edges[edge]) ? effect.exn : effect.nor, value);
  }

  void transfer(BlockId id, Summary& value) const {
    const cmm::Block& block = flow.code().blocks[id];
    auto instr = block.instrs.rbegin();
    join(value, before(flow.effect(*instr), next_outside(block), handler_outside(flow.code(), block)));
    while (++instr != block.instrs.rend()) value = before(flow.effect(*instr), value, raises);
    join(value, flow.of_loop_[id]);
    if (visits != nullptr) visits->push_back({id, value});
  }
};

Flow::Flow(FunctionId function, const cmm::Program& program, const Summaries& summaries, Phase phase,
           std::vector<Visit>* visits)
    : function_(function), program_(program), summaries_(summaries), of_loop_(code().blocks.size()) {
  Cfg cfg = cfg_of(code());
  Loops loops(cfg);
  for (BlockId header : loops.headers()) of_loop_[header] = may_not_end;
  at_start_ = solve(cfg, Equations{*this, visits});
  if (phase != Phase::complete || loops.headers().empty()) return;

  // `while true` is endless even if a bounds check or a `failwith` can end it. A loop that builds an
  // error message cannot reach a return either, but it is marked `finishes`.
  Table<BlockId, uint8_t> has_exit = loops_with_exits(cfg, loops);
  bool any_is_endless = false;
  for (BlockId header : loops.headers()) {
    bool may_finish = at_start_[header].nor != Verdict::bot || code().blocks[header].loop.finishes;
    if (has_exit[header] != 0 && may_finish) continue;
    of_loop_[header] = join(may_not_end, is_control_flow);
    any_is_endless = true;
  }
  if (!any_is_endless) return;
  if (visits != nullptr) visits->clear();
  at_start_ = solve(cfg, Equations{*this, visits});
}

bool Flow::is_exception_edge(const Edge& edge) const { return is_landing(code().blocks[edge.target]); }

// How many of the block's instructions a path that enters it can reach.
size_t Flow::reached_count(BlockId block) const {
  const std::vector<cmm::Instr>& instrs = code().blocks[block].instrs;
  size_t count = 1;
  while (count < instrs.size() && effect(instrs[count - 1]).nor != Verdict::bot) ++count;
  return count;
}

std::vector<BlockId> Flow::live_successors(BlockId id) const {
  const cmm::Block& block = code().blocks[id];
  std::vector<BlockId> successors;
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
  Cfg live = live_graph();
  for (BlockId id : live.order) {
    const cmm::Block& block = code().blocks[id];
    Summary next = next_outside(block);
    Summary handler = handler_outside(code(), block);
    for (const Edge& edge : block.edges) {
      Summary& target = is_exception_edge(edge) ? handler : next;
      target = join(target, at_start_[edge.target]);
    }
    size_t reached = reached_count(id);
    for (size_t index = block.instrs.size(); index-- > 0;) {
      Site site{id, uint32_t(index), &block.instrs[index], effect(block.instrs[index]), next, handler};
      if (index < reached && site.effect != returns) sites.push_back(site);
      next = before(site.effect, next, handler);
      handler = raises;
    }
  }
  return sites;
}

}  // namespace miser::zero_alloc
