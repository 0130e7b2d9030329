#include "passes/opt/split_closures.h"

#include <algorithm>
#include <map>

#include "ir/dominators.h"
#include "passes/opt/copy.h"
#include "passes/opt/parameter_webs.h"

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

class ClosureSplitter {
 public:
  ClosureSplitter(Function& function, Program& program, Specialiser& specialiser)
      : function_(function),
        program_(program),
        specialiser_(specialiser),
        known_(function, program),
        webs_(function) {}

  bool run(Remarks& remarks) {
    find_choices();
    if (choices_.empty()) return false;
    find_calls();
    std::erase_if(choices_, [](const auto& entry) { return !entry.second.is_used; });
    if (choices_.empty()) return false;
    add_parameters();
    pass_arguments();
    for (BlockId block : function_.blocks.ids()) {
      expand_calls(
          function_, block, [&](const Instr& instr) { return calls_.contains(&instr); },
          [&](const Instr& call, const Gap& gap) { write_arms(call, gap, remarks); });
    }
    std::vector<Instr>& entry = function_.blocks[entry_block].instrs;
    for (auto [number, value] : numbers_) {
      entry.insert(entry.begin(),
                   {Literal{program_.constants.integer(number)}, {}, {value}, entry.front().origin});
    }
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
    return std::find_if(choice.sources.begin(), choice.sources.end(), makes_it) - choice.sources.begin();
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

  void find_calls() {
    for (const Block& block : function_.blocks) {
      for (const Instr& instr : block.instrs) {
        std::optional<size_t> operand = operand_to_split(instr);
        if (!operand) continue;
        calls_[&instr] = *operand;
        choice_of(instr.operands[*operand])->is_used = true;
      }
    }
  }

  // A call that passes several choices is split on one in each round, if that makes few arms in all.
  std::optional<size_t> operand_to_split(const Instr& instr) {
    if (instr.is<Apply>() && choice_of(instr.operands[0]) != nullptr) return 0;
    const auto* call = instr.as<Call>();
    std::optional<size_t> chosen;
    size_t arms = 1;
    for (size_t index = 0; call != nullptr && index < instr.operands.size(); ++index) {
      const Choice* choice = choice_of(instr.operands[index]);
      if (choice == nullptr || !specialiser_.can_take_captures(call->callee, index)) continue;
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
            is_sure && std::all_of(choice.parameters.begin(), choice.parameters.end(), [&](ValueId one) {
              return home != known_.block_of(one) && dominators.dominates(home, known_.block_of(one));
            });
        if (!is_at_hand && std::count(choice.carried.begin(), choice.carried.end(), capture) == 0)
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
    for (BlockId block : function_.blocks.ids()) {
      for (ValueId parameter : Values(function_.blocks[block].parameters)) {
        const Choice* choice = choice_of(parameter);
        for (size_t count = 0; choice != nullptr && count <= choice->carried.size(); ++count)
          parts_[parameter].push_back(function_.add_parameter(block, word_type));
      }
    }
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
      parts.push_back(std::count(own.begin(), own.end(), capture) > 0 ? capture : number(0));
    return parts;
  }

  ValueId number(size_t wanted) {
    ValueId& value = numbers_[static_cast<int64_t>(wanted)];
    if (!value) value = function_.add_value(word_type);
    return value;
  }

  void write_arms(const Instr& call, const Gap& gap, Remarks& remarks) {
    const auto& [from, after, handler] = gap;
    size_t operand = calls_.extract(&call).mapped();
    const Choice& choice = *choice_of(call.operands[operand]);
    const Values& parts = parts_.at(call.operands[operand]);
    remarks.done("calls", call.origin, "this call is split over {} known closures", choice.sources.size());
    std::vector<Edge> arms;
    for (Instr closure : choice.sources) {
      for (ValueId& capture : closure.operands) {
        auto carried = std::find(choice.carried.begin(), choice.carried.end(), capture);
        if (carried != choice.carried.end()) capture = parts[1 + (carried - choice.carried.begin())];
      }
      Instr copy = call;
      copy.operands[operand] = closure.results[0] = function_.add_value(function_.types[closure.result()]);
      for (ValueId& result : copy.results) result = function_.add_value(function_.types[result]);

      Block arm{.instrs = {closure, copy}};
      if (after) arm.edges = {{after, copy.results}};
      if (handler) arm.edges.push_back(*handler);
      if (after && !handler) arm.instrs.push_back({Jump{}, {}, {}, call.origin});
      arms.push_back({function_.blocks.add(std::move(arm))});
    }
    function_.blocks[from].instrs.push_back({Switch{}, {parts.front()}, {}, call.origin});
    function_.blocks[from].edges = std::move(arms);
  }

  Function& function_;
  Program& program_;
  Specialiser& specialiser_;
  KnownValues known_;  // Not to be asked once blocks are split.
  ParameterWebs webs_;
  std::map<ValueId, Choice> choices_;     // By leader.
  std::map<const Instr*, size_t> calls_;  // For each, the operand to split on.
  std::map<ValueId, Values> parts_;       // For each parameter of a choice, the new ones.
  std::map<int64_t, ValueId> numbers_;
};

}  // namespace

bool split_closures(Function& function, Program& program, Specialiser& specialiser, Remarks& remarks) {
  return function.blocks.size() > 1 && ClosureSplitter(function, program, specialiser).run(remarks);
}

}  // namespace miser::opt
