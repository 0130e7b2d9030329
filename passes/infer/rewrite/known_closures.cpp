#include "passes/infer/rewrite/known_closures.h"

#include "ir/edit.h"
#include "passes/infer/rewrite/emitter.h"

namespace miser::infer {

using namespace mir;

bool KnownClosureCalls::rewrite(const Instance& instance, Remarks& remarks) {
  bool has_changed = false;
  Function& function = program_.functions[instance.function];
  const Outline& outline = *instance.outline;
  std::map<ValueId, uint32_t> loans;  // For each read of a known closure from a global.
  for (const auto& [place, site] : instance.sites) {
    Instr& call = function.blocks[place.block].instrs[place.index];
    for (size_t index = 0; index < call.operands.size(); ++index) {
      const Instr* source = outline.definition(call.operands[index]);
      if (source == nullptr || source->is<MakeClosure>() || source->is<Literal>()) continue;
      Element closures = instance.elements[call.operands[index]];
      if (!lattice_.has_closure(closures)) continue;
      if (call.is<Apply>() && index == 0 && arity_of(closures) == call.operands.size() - 1) {
        call.op = Call{caller_of(closures), is_tail_call(call), assumption_of(call)};
        remarks.done("calls", call.origin, "this calls the code of a known closure directly");
        has_changed = true;
        break;
      }
      if (source->is<ReadGlobal>() && arity_of(closures) > 0 && only_applies(call, index))
        ++loans[call.operands[index]];
    }
  }
  if (loans.empty()) return has_changed;

  // A closure with no other use cannot be compared, so nothing can tell that another stands in for it.
  Table<ValueId, uint32_t> use_counts = count_uses(function);
  for (auto [value, count] : loans) {
    if (count != use_counts[value]) continue;
    Instr& read = function.blocks[outline.home(value).block].instrs[outline.home(value).index];
    Element closures = instance.elements[value];
    read.op = Literal{stand_in_for(read.as<ReadGlobal>()->global, closures)};
    remarks.count("stand-ins");
    has_changed = true;
  }
  return has_changed;
}

bool KnownClosureCalls::only_applies(const Instr& instr, size_t operand) {
  if (!instr.is<Call>()) return instr.is<Observe>();
  opt::Use use = uses_.of(instr.as<Call>()->callee, operand);
  return use.is_applied && !use.escapes && !use.is_accessed;
}

// How many arguments the closures all lack. 0 if they cannot be called directly, or are better left to
// the optimiser, which gives a closure around a known closure or type code of its own.
size_t KnownClosureCalls::arity_of(Element closures) {
  Elements members = lattice_.alternatives(lattice_.widen(closures));
  auto has_known_capture = [&](Element one) {
    return std::ranges::count(lattice_[one].parts, Lattice::any) < std::ssize(lattice_[one].parts);
  };
  bool is_callable = members.size() <= inference_.limits.union_split && lattice_.can_be_told_apart(members);
  return is_callable && std::ranges::none_of(members, has_known_capture) ? lattice_.arity_of(members) : 0;
}

// (closure, arguments...) -> result
FunctionId KnownClosureCalls::caller_of(Element closures) {
  closures = lattice_.widen(closures);
  auto [entry, is_new] = callers_.try_emplace(closures, program_.functions.size());
  if (!is_new) return entry->second;
  Function& function = program_.functions[program_.functions.add({.identity = {"(call)"}})];
  Emitter code(whole_, function);
  Held closure = code.add_parameters(entry_block, Lattice::any);
  Values arguments;
  while (arguments.size() < arity_of(closures))
    arguments.push_back(function.add_parameter(entry_block, word_type));

  code.split_over(closure, lattice_.alternatives(closures), [&](Element member, Values operands) {
    extend(operands, arguments);
    code.finish(Call{lattice_[member].function(), /*is_tail=*/true}, std::move(operands));
  });
  sort_blocks(function);
  return entry->second;
}

ConstantId KnownClosureCalls::stand_in_for(GlobalId global, Element closures) {
  ConstantId& stand_in = stand_ins_[global];
  if (stand_in) return stand_in;
  FunctionId id = program_.functions.add({.identity = {program_.globals[global].name}});
  Emitter code(whole_, program_.functions[id]);
  Values operands{code.value(ReadGlobal{global}, {}, program_.globals[global].type)};
  while (operands.size() <= arity_of(closures))
    operands.push_back(code.function.add_parameter(entry_block, word_type));
  code.finish(Call{caller_of(closures), /*is_tail=*/true}, std::move(operands));
  return stand_in = program_.constants.closure(id);
}

}  // namespace miser::infer
