#include "passes/cmm_opt/peel.h"

#include <algorithm>
#include <map>
#include <set>

#include "passes/cmm_opt/inner_loops.h"
#include "passes/opt/copy_blocks.h"
#include "passes/opt/tidy_graph.h"

namespace miser {
namespace {

using namespace cmm;
using cmm_opt::InnerLoop;

constexpr size_t size_limit = 100;  // In instructions, constants included.

class Peeler {
 public:
  Peeler(Function& function, const Program& program, const cmm_opt::InnerLoops& inner)
      : function_(function), program_(program), inner_(inner), aliasing_(function) {}

  void run(Remarks& remarks) {
    for (const InnerLoop& loop : inner_.loops) {
      if (is_worthwhile(loop)) chosen_[loop.header()] = {&loop, private_exits(loop)};
    }
    if (chosen_.empty()) return;
    for (BlockId id : inner_.cfg.order) {
      for_each_use(function_.blocks[id], [&](ValueId& use) { pass_through_exit(use, id); });
    }
    for (const auto& [header, choice] : chosen_) {
      remarks.done("loops", cmm_opt::origin_of_loop(function_, header),
                   "this loop's first iteration is copied: a check or a load is the same each time");
      peel(*choice.loop);
    }
    tidy_graph(function_);
  }

 private:
  struct Choice {
    const InnerLoop* loop;
    std::vector<BlockId> exits;  // Those that only the loop leads to.
  };

  bool contains(const InnerLoop& loop, BlockId block) const {
    return inner_.nesting.innermost(block) == loop.header();
  }

  bool is_worthwhile(const InnerLoop& loop) const {
    const BlockList& predecessors = inner_.cfg.predecessors[loop.header()];
    size_t size = 0;
    for (BlockId id : loop.blocks) size += function_.blocks[id].instrs.size();
    if (size > size_limit || predecessors.size() != 2) return false;

    std::set<ValueId> invariants;
    auto is_invariant = [&](ValueId value) {
      return inner_.home(value) != loop.header() || invariants.contains(value);
    };
    bool gains = false;
    for (BlockId id : loop.blocks) {
      const Block& block = function_.blocks[id];
      bool always_runs = inner_.dominators.dominates(id, predecessors.back());
      bool may_exit = std::any_of(block.edges.begin(), block.edges.end(),
                                  [&](const Edge& edge) { return !contains(loop, edge.target); });
      for (const Instr& instr : block.instrs) {
        if (instr.is<Alloc>()) return false;  // The zero-alloc check would name the one site twice.
        if (!always_runs || !std::all_of(instr.operands.begin(), instr.operands.end(), is_invariant))
          continue;
        gains |= instr.is<Branch>() && may_exit;
        Effect effect = effect_of(instr, program_);
        bool is_unchanged = instr.is<Load>() && !loop.may_write(cmm_opt::access_of(instr), aliasing_);
        if (effect > Effect::guarded && !is_unchanged) continue;
        invariants.insert(instr.result());
        // Hoisting can take the others.
        gains |= instr.is<Load>() && id != loop.header() && !aliasing_.is_static(instr.operands[0]);
      }
    }
    return gains;
  }

  std::vector<BlockId> private_exits(const InnerLoop& loop) const {
    std::vector<BlockId> exits;
    auto is_inside = [&](BlockId block) { return contains(loop, block); };
    for (BlockId id : loop.blocks) {
      for (BlockId target : inner_.cfg.successors[id]) {
        const BlockList& sources = inner_.cfg.predecessors[target];
        if (is_inside(target) || sources.size() > loop.blocks.size()) continue;
        if (std::all_of(sources.begin(), sources.end(), is_inside)) exits.push_back(target);
      }
    }
    return exits;
  }

  // A value of the loop will have two definitions, so a use after the loop must get it as a parameter.
  // If no one exit leads to the use, the loop is left as it is.
  void pass_through_exit(ValueId& use, BlockId user) {
    auto choice = chosen_.find(inner_.home(use));
    if (choice == chosen_.end() || contains(*choice->second.loop, user)) return;
    for (BlockId exit : choice->second.exits) {
      if (!inner_.dominators.dominates(exit, user)) continue;
      ValueId& parameter = exit_parameters_[{exit, use}];
      if (!parameter) parameter = add_exit_parameter(*choice->second.loop, exit, use);
      use = parameter;
      return;
    }
    chosen_.erase(choice);
  }

  ValueId add_exit_parameter(const InnerLoop& loop, BlockId exit, ValueId value) {
    for (BlockId id : loop.blocks) {
      for (Edge& edge : function_.blocks[id].edges) {
        if (edge.target == exit) edge.arguments.push_back(value);
      }
    }
    return function_.add_parameter(exit, function_.types[value]);
  }

  void peel(const InnerLoop& loop) {
    std::map<BlockId, BlockId> blocks = copy_blocks(function_, loop.blocks);
    for (auto [original, id] : blocks) {
      function_.blocks[id].loop = {};
      for (Edge& edge : function_.blocks[id].edges) {
        if (edge.target != loop.header() && blocks.contains(edge.target)) edge.target = blocks[edge.target];
      }
    }
    for (Edge& edge : function_.blocks[loop.entry].edges) {
      if (edge.target == loop.header()) edge.target = blocks[loop.header()];
    }
  }

  Function& function_;
  const Program& program_;
  const cmm_opt::InnerLoops& inner_;
  cmm_opt::Aliasing aliasing_;
  std::map<BlockId, Choice> chosen_;
  std::map<std::pair<BlockId, ValueId>, ValueId> exit_parameters_;
};

}  // namespace

void peel_loops(Function& function, const Program& program, Remarks& remarks) {
  if (!cmm_opt::may_have_loops(function)) return;
  cmm_opt::InnerLoops inner(function, program);
  if (!inner.loops.empty()) Peeler(function, program, inner).run(remarks);
}

}  // namespace miser
