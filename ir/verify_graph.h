// Checks what ir/graph.h promises of every graph: terminators and their edges, landings, and SSA form.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>

#include "ir/dominators.h"
#include "ir/edit.h"

namespace miser {

// For Mir and Cmm, which each say what `may_raise` and what `is_tail_call`.
template <class Function, class Program>
class GraphVerifier {
 public:
  GraphVerifier(const Function& function, const Program& program) : function_(function), program_(program) {}

  // Throws a Fault if there is one.
  void run() const {
    for (BlockId block : function_.blocks.ids()) {
      if (function_.blocks[block].instrs.empty()) throw located({block}, "it has no terminator");
    }
    for (BlockId block : function_.blocks.ids()) {
      if (const char* fault = check_control(block)) throw located({block}, fault);
    }
    if (is_landing(function_.blocks[entry_block])) throw located({entry_block}, "the entry is a landing");
    check_values();
  }

 private:
  using Instr = typename Function::Instr;

  struct Place {
    BlockId block;
    size_t step = SIZE_MAX;  // 0 for the parameters, then 1 for the first instruction. By default, the last.
  };

  Fault located(Place place, std::string_view fault) const {
    const std::vector<Instr>& instrs = function_.blocks[place.block].instrs;
    Span span =
        instrs.empty() ? Span() : instrs[std::clamp<size_t>(place.step, 1, instrs.size()) - 1].origin.span;
    return {fmt::format("block {}: {}", place.block.index, fault), span};
  }

  bool only_ends_a_block(const Instr& instr) const {
    return instr.template is<Jump>() || instr.template is<Branch>() || instr.template is<Switch>() ||
           instr.template is<Return>() || instr.template is<Raise>() || instr.template is<Unreachable>() ||
           is_tail_call(instr);
  }

  bool has_right_edge_count(const Instr& last, size_t edges) const {
    if (last.template is<Jump>()) return edges == 1;
    if (last.template is<Branch>()) return edges == 2;
    if (last.template is<Switch>()) return edges >= 1;
    if (last.template is<Raise>()) return edges <= 1;
    return only_ends_a_block(last) ? edges == 0 : edges == 2 && may_raise(last, program_);
  }

  const char* check_control(BlockId id) const {
    const auto& block = function_.blocks[id];
    const Instr& last = block.terminator();
    for (const Instr& instr : block.instrs) {
      if (&instr != &last && only_ends_a_block(instr)) return "an instruction follows its terminator";
      if (&instr != &block.instrs.front() && instr.template is<Catch>()) return "`catch` is not first";
    }
    if (!has_right_edge_count(last, block.edges.size()))
      return "it does not end with a terminator and its edges";
    bool last_edge_raises = last.template is<Raise>() || !only_ends_a_block(last);
    for (const Edge& edge : block.edges) {
      if (edge.target.index >= function_.blocks.size()) return "an edge leads to no block";
      if (edge.target == entry_block) return "an edge leads to the entry";
      const auto& target = function_.blocks[edge.target];
      if (edge.arguments.size() != target.parameters.size())
        return "an edge has the wrong number of arguments";
      if (is_landing(target) != (last_edge_raises && &edge == &block.edges.back())) {
        return "exception edges, and only they, must lead to a block that starts with `catch`";
      }
    }
    return nullptr;
  }

  void check_values() const {
    Cfg cfg = cfg_of(function_);
    Dominators dominators(cfg);
    Table<ValueId, Place> definition(function_.types.size());
    std::optional<Fault> fault;
    auto define = [&](const Values& values, Place place) {
      for (ValueId value : values) {
        if (value.index < definition.size() && !definition[value].block) {
          definition[value] = place;
        } else {
          fault = located(place, fmt::format("v{} is defined twice, or has no type", value.index));
        }
      }
    };
    auto use = [&](const Values& values, Place place, BlockId through = {}) {
      for (ValueId value : values) {
        if (value.index < definition.size() && reaches(definition[value], place, through, cfg, dominators))
          continue;
        fault = located(place, fmt::format("v{} is not defined on every path to its use", value.index));
      }
    };

    for (BlockId id : cfg.order) {
      define(function_.blocks[id].parameters, {id, 0});
      size_t step = 0;
      for (const Instr& instr : function_.blocks[id].instrs) define(instr.results, {id, ++step});
    }
    for (BlockId id : cfg.order) {
      size_t step = 0;
      for (const Instr& instr : function_.blocks[id].instrs) use(instr.operands, {id, ++step});
      for (const Edge& edge : function_.blocks[id].edges) use(edge.arguments, {id, step + 1}, edge.target);
    }
    if (fault) throw Fault(*fault);
  }

  bool reaches(Place definition, Place use, BlockId through, const Cfg& cfg,
               const Dominators& dominators) const {
    if (!definition.block || !dominators.dominates(definition.block, use.block)) return false;
    const auto& block = function_.blocks[definition.block];
    bool is_here = definition.block == use.block;
    if (definition.step < block.instrs.size()) return !is_here || definition.step < use.step;
    // The result of a call that has a handler exists only along the normal edge.
    BlockId normal = block.edges.empty() ? BlockId() : block.edges.front().target;
    if (!normal || is_here) return normal && through == normal;
    const BlockList& entries = cfg.predecessors[normal];
    return dominators.dominates(normal, use.block) &&
           std::all_of(entries.begin(), entries.end(), [&](BlockId from) {
             return from == definition.block || dominators.dominates(normal, from);
           });
  }

  const Function& function_;
  const Program& program_;
};

}  // namespace miser
