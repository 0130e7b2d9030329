#include "passes/opt/optimise_calls.h"

#include <algorithm>

#include "passes/opt/clean_up.h"
#include "passes/opt/copy.h"
#include "passes/opt/derive_comparisons.h"
#include "passes/opt/derive_hashes.h"
#include "passes/opt/inline_calls.h"
#include "passes/opt/inlining_policy.h"
#include "passes/opt/references.h"
#include "passes/opt/specialise.h"
#include "passes/opt/split_closures.h"
#include "passes/opt/tail_loops.h"

namespace miser::opt {
namespace {

using namespace mir;

constexpr int most_rounds = 8;

class CallOptimiser {
 public:
  CallOptimiser(Program& program, const Sources& sources, const OptimiserSettings& settings)
      : program_(program),
        settings_(settings),
        policy_(program, sources, settings),
        specialiser_(program, sources, [this](FunctionId function) { optimise(function); }),
        comparisons_(program),
        hashes_(program) {}

  void run() {
    std::vector<FunctionId> pending;
    for (FunctionId id : program_.functions.ids()) {
      if (program_.functions[id].identity.is_root) pending.push_back(id);
    }
    pending.push_back(program_.main);
    // What is still named after that is called through closures.
    for (size_t next = 0; next < pending.size();) {
      while (next < pending.size()) optimise(pending[next++]);
      References references(program_);
      for (FunctionId id : std::exchange(newly_finished_, {})) {
        references.for_each_in(program_.functions[id], [&](FunctionId named) {
          if (!is_started(named)) pending.push_back(named);
        });
      }
    }
  }

 private:
  bool is_started(FunctionId id) const { return id.index < started_.size() && started_[id] != 0; }

  void optimise(FunctionId id) {
    Function& function = program_.functions[id];
    if (is_started(id) || function.is_removed()) return;
    started_.resize(program_.functions.size(), 0);
    started_[id] = 1;

    for (int round = 0;; ++round) {
      clean_up(function, program_, settings_);
      if (turn_tail_recursion_into_loop(id, program_)) clean_up(function, program_, settings_);
      renumber_values(function);
      specialiser_.note_change(id);
      if (round == most_rounds || !improve_calls(id)) break;
    }
    policy_.note_finished(id);
    newly_finished_.push_back(id);
  }

  bool improve_calls(FunctionId id) {
    Function& function = program_.functions[id];
    bool changed = false;
    if (settings_.specialises) {
      changed |= comparisons_.rewrite(function);
      changed |= hashes_.rewrite(function);
      changed |= split_closures(function, program_, specialiser_);
      changed |= specialiser_.specialise_calls(id);
    }
    for (const Block& block : function.blocks) {
      for (const Instr& instr : block.instrs) {
        if (const auto* call = instr.as<Call>()) optimise(call->callee);
      }
    }
    if (settings_.inlines) changed |= inline_calls(function, program_, policy_.choice_for(id));
    return end_paths_at_failures(function) || changed;
  }

  // Nothing follows a call of a function that cannot return. Later passes take such a path to be cold.
  bool end_paths_at_failures(Function& function) {
    auto fails = [&](const Instr& instr) {
      return instr.is<Call>() && policy_.never_returns(instr.as<Call>()->callee);
    };
    bool changed = false;
    for (BlockId id : function.blocks.ids()) {
      std::vector<Instr>& instrs = function.blocks[id].instrs;
      auto call = std::find_if(instrs.begin(), instrs.end(), fails);
      if (call == instrs.end()) continue;
      Instr end{Unreachable{}, {}, {}, call->origin};
      if (call + 1 == instrs.end() && !is_tail_call(*call)) {
        if (function.blocks[function.blocks[id].edges.front().target].instrs.front().is<Unreachable>())
          continue;
        BlockId nowhere = function.blocks.add({.instrs = {end}});
        function.blocks[id].edges.front() = {nowhere};
      } else {
        if (call + 1 != instrs.end() && call[1].is<Unreachable>()) continue;
        call->as<Call>()->is_tail = false;
        while (call->results.size() < program_.functions[call->as<Call>()->callee].results.size()) {
          call->results.push_back(function.add_value(word_type));
        }
        instrs.erase(call + 1, instrs.end());
        instrs.push_back(end);
        function.blocks[id].edges.clear();
      }
      changed = true;
    }
    if (changed) sort_blocks(function);
    return changed;
  }

  Program& program_;
  const OptimiserSettings& settings_;
  InliningPolicy policy_;
  Specialiser specialiser_;
  ComparisonDeriver comparisons_;
  HashDeriver hashes_;
  Table<FunctionId, uint8_t> started_;
  std::vector<FunctionId> newly_finished_;
};

}  // namespace

void optimise_calls(Program& program, const Sources& sources, const OptimiserSettings& settings) {
  CallOptimiser(program, sources, settings).run();
  remove_dead_functions(program);
}

}  // namespace miser::opt
