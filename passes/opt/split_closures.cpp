#include "passes/opt/split_closures.h"

#include <algorithm>
#include <map>

#include "ir/dominators.h"
#include "passes/opt/function_pass.h"
#include "passes/opt/parameter_webs.h"
#include "passes/opt/split_call.h"

namespace miser::opt {
namespace {

using namespace mir;

constexpr size_t most_arms = 4;

// A web of parameters that only ever hold closures made by a few instructions.
struct Choice {
  std::vector<Instr> sources;  // Each is a MakeClosure or a Literal.
  Values parameters;
  Values carried;  // The captures that must travel with the choice, as they are not at hand everywhere.
  bool has_unknown_source = false;
  bool is_used = false;
};

class ClosureSplitter : MirPass {
 public:
  using MirPass::MirPass;

  bool run(Specialiser& specialiser) {
    find_choices();
    if (choices_.empty()) return false;
    for (const Instr& instr : instructions_of(function_)) {
      std::optional<size_t> operand = operand_to_split(instr, specialiser);
      if (!operand) continue;
      calls_[&instr] = *operand;
      choice_of(instr.operands[*operand])->is_used = true;
    }
    std::erase_if(choices_, [](const auto& entry) { return !entry.second.is_used; });
    if (choices_.empty()) return false;
    add_parameters();
    pass_arguments();
    auto is_chosen = [&](const Instr& instr) { return calls_.contains(&instr); };
    expand_calls(function_, is_chosen,
                 [&](Builder<Function>& code, const Instr& call) { write_arms(code, call); });
    std::vector<Instr>& entry = function_.blocks[entry_block].instrs;
    for (auto [number, value] : numbers_)
      entry.insert(entry.begin(), integer_literal(number, value, entry.front().origin, program_));
    return true;
  }

 private:
  Choice* choice_of(ValueId value) {
    auto found = choices_.find(webs_.leader(value));
    return found == choices_.end() ? nullptr : &found->second;
  }

  // The number of the source that makes this closure. One past the last if none does.
  size_t arm_of(const Choice& choice, ValueId closure) const {
    auto makes_it = [&](const Instr& source) {
      const auto* literal = source.as<Literal>();
      return literal != nullptr ? literal->value == known_.constant(closure) : source.result() == closure;
    };
    return std::ranges::find_if(choice.sources, makes_it) - choice.sources.begin();
  }

  void find_choices() {
    for_each_passing(function_, [&](ValueId argument, ValueId parameter) {
      if (!known_.closure(argument)) return;
      Choice& choice = choices_[webs_.leader(parameter)];
      if (choice.sources.size() <= most_arms && arm_of(choice, argument) == choice.sources.size())
        choice.sources.push_back(*known_.definition(argument));
    });
    for_each_passing(function_, [&](ValueId argument, ValueId parameter) {
      if (Choice* choice = choice_of(parameter))
        choice->has_unknown_source |= !webs_.leader(argument) && !known_.closure(argument);
    });
    std::erase_if(choices_, [](const auto& entry) {
      return entry.second.has_unknown_source || entry.second.sources.size() > most_arms;
    });
  }

  // A call that passes several choices is split on one in each round, if that makes few arms in all.
  std::optional<size_t> operand_to_split(const Instr& instr, Specialiser& specialiser) {
    if (instr.is<Apply>() && choice_of(instr.operands[0]) != nullptr) return 0;
    const auto* call = instr.as<Call>();
    std::optional<size_t> chosen;
    size_t arms = 1;
    for (size_t index = 0; call != nullptr && index < instr.operands.size(); ++index) {
      const Choice* choice = choice_of(instr.operands[index]);
      if (choice == nullptr || !specialiser.can_take_captures(call->callee, index)) continue;
      arms *= choice->sources.size();
      if (arms > most_arms) return std::nullopt;
      chosen = index;
    }
    return chosen;
  }

  // A capture that is defined above the whole web stays out of it, so that a `ref` can still be replaced.
  void find_carried(Choice& choice, const Dominators& dominators) const {
    for (const Instr& source : choice.sources) {
      for (ValueId capture : source.operands) {
        BlockId home = known_.block_of(capture);
        // The result of a call that ends its block does not exist along the call's exception edge.
        bool is_sure = known_.definition(capture) != &function_.blocks[home].terminator();
        bool is_at_hand =
            is_sure && std::ranges::all_of(choice.parameters, [&](ValueId one) {
              return home != known_.block_of(one) && dominators.dominates(home, known_.block_of(one));
            });
        if (!is_at_hand && std::ranges::count(choice.carried, capture) == 0)
          choice.carried.push_back(capture);
      }
    }
  }

  void add_parameters() {
    for (const Block& block : function_.blocks) {
      for (ValueId parameter : block.parameters) {
        if (Choice* choice = choice_of(parameter)) choice->parameters.push_back(parameter);
      }
    }
    Cfg cfg = cfg_of(function_);
    Dominators dominators(cfg);
    for (auto& [leader, choice] : choices_) find_carried(choice, dominators);
    parts_ = add_parts(function_, [&](ValueId parameter) {
      const Choice* choice = choice_of(parameter);
      return choice != nullptr ? 1 + choice->carried.size() : 0;
    });
  }

  void pass_arguments() {
    for (Block& block : function_.blocks) {
      for (Edge& edge : block.edges) {
        for (size_t index = 0, count = edge.arguments.size(); index < count; ++index) {
          const Choice* choice = choice_of(function_.blocks[edge.target].parameters[index]);
          if (choice == nullptr) continue;
          for (ValueId part : parts_of(*choice, edge.arguments[index])) edge.arguments.push_back(part);
        }
      }
    }
  }

  // The number of the closure's source, and then the carried captures. Those of other sources are zero.
  Values parts_of(const Choice& choice, ValueId closure) {
    if (webs_.leader(closure)) return parts_.at(closure);
    size_t arm = arm_of(choice, closure);
    const Values& own = choice.sources[arm].operands;
    Values parts{number(arm)};
    for (ValueId capture : choice.carried)
      parts.push_back(std::ranges::count(own, capture) > 0 ? capture : number(0));
    return parts;
  }

  ValueId number(size_t wanted) {
    ValueId& value = numbers_[static_cast<int64_t>(wanted)];
    if (!value) value = function_.add_value(word_type);
    return value;
  }

  void write_arms(Builder<Function>& code, const Instr& call) {
    size_t operand = calls_.extract(&call).mapped();
    const Choice& choice = *choice_of(call.operands[operand]);
    const Values& parts = parts_.at(call.operands[operand]);
    remarks_.done("calls", call.origin, "this call is split over {} known closures", choice.sources.size());
    Gap gap = open_gap(code, call);
    BlockId from = code.block;
    code.finish(Switch{}, {parts.front()});
    for (Instr closure : choice.sources) {
      for (ValueId& capture : closure.operands) {
        auto carried = std::ranges::find(choice.carried, capture);
        if (carried != choice.carried.end()) capture = parts[1 + (carried - choice.carried.begin())];
      }
      closure.results = {function_.add_value(function_.types[closure.result()])};
      code.block = function_.blocks.add({.instrs = {closure}});
      function_.blocks[from].edges.push_back({code.block});
      write_arm(code, call, operand, closure.result(), gap);
    }
    code.block = gap.after;
  }

  KnownValues known_{function_, program_};  // Not to be asked once blocks are split.
  ParameterWebs webs_{function_};
  std::map<ValueId, Choice> choices_;     // By leader.
  std::map<const Instr*, size_t> calls_;  // For each, the operand to split on.
  std::map<ValueId, Values> parts_;       // For each parameter of a choice, the new ones.
  std::map<int64_t, ValueId> numbers_;
};

}  // namespace

bool split_closures(Function& function, Program& program, Specialiser& specialiser, Remarks& remarks) {
  return function.blocks.size() > 1 && ClosureSplitter(function, program, remarks).run(specialiser);
}

}  // namespace miser::opt
