#include "passes/infer/rewrite/known_closures.h"

#include <algorithm>

#include "ir/edit.h"
#include "passes/infer/rewrite/emitter.h"

namespace miser::infer {

using namespace mir;

KnownClosureCalls::KnownClosureCalls(Rewriter& whole)
    : whole_(whole), program_(whole.inference.program), lattice_(whole.inference.lattice), uses_(program_) {}

bool KnownClosureCalls::rewrite(const Instance& instance, Remarks& remarks) {
  bool has_changed = false;
  Function& function = program_.functions[instance.function];
  const Outline& outline = whole_.inference.outline(instance.function);
  std::map<ValueId, uint32_t> loans;  // For each read of a known closure from a global.
  for (const auto& [place, site] : instance.sites) {
    Instr& call = function.blocks[place.block].instrs[place.index];
    for (size_t index = 0; index < call.operands.size(); ++index) {
      const Instr* source = outline.definition(call.operands[index]);
      if (source == nullptr || source->is<MakeClosure>() || source->is<Literal>()) continue;
      Element closures = instance.elements[call.operands[index]];
      if (!lattice_.has_closure(closures)) continue;
      if (call.is<Apply>() && index == 0 && arity_of(closures) == call.operands.size() - 1) {
        call.op =
            Call{caller_of(closures, call.operands.size() - 1), is_tail_call(call), assumption_of(call)};
        remarks.done("calls", call.origin, "this calls the code of a known closure directly");
        has_changed = true;
        break;
      }
      if (source->is<ReadGlobal>() && arity_of(closures) && only_applies(call, index))
        ++loans[call.operands[index]];
    }
  }
  if (loans.empty()) return has_changed;

  // A closure with no other use cannot be compared, so nothing can tell that another stands in for it.
  Table<ValueId, uint32_t> use_counts = count_uses(function);
  for (auto [value, count] : loans) {
    if (count != use_counts[value]) continue;
    Block& block = function.blocks[outline.home(value)];
    Instr& read = block.instrs[outline.definition(value) - block.instrs.data()];
    Element closures = instance.elements[value];
    read.op = Literal{stand_in_for(read.as<ReadGlobal>()->global, closures, *arity_of(closures))};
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

// How many arguments the closures all lack. Nothing if they cannot be called directly, or are better left to
// the optimiser, which gives a closure around a known closure or type code of its own.
std::optional<size_t> KnownClosureCalls::arity_of(Element closures) {
  Elements members = lattice_.alternatives(lattice_.widen(closures));
  if (members.size() > whole_.inference.limits.union_split || !lattice_.can_be_told_apart(members))
    return std::nullopt;
  std::optional<size_t> arity;
  for (Element member : members) {
    const ElementNode& node = lattice_[member];
    auto is_known = [](Element capture) { return capture != Lattice::any; };
    if (node.kind != ElementKind::closure || std::any_of(node.parts.begin(), node.parts.end(), is_known))
      return std::nullopt;
    size_t missing = program_.functions[node.function()].parameters().size() - node.parts.size();
    if (arity.value_or(missing) != missing) return std::nullopt;
    arity = missing;
  }
  return arity;
}

// (closure, arguments...) -> result
FunctionId KnownClosureCalls::caller_of(Element closures, size_t arity) {
  closures = lattice_.widen(closures);
  auto [entry, is_new] = callers_.try_emplace(closures, program_.functions.size());
  if (!is_new) return entry->second;
  Function& function = program_.functions[program_.functions.add({.identity = {"(call)"}})];
  Emitter code(whole_, function);
  Held closure = code.add_parameters(entry_block, Lattice::any);
  Values arguments;
  while (arguments.size() < arity) arguments.push_back(function.add_parameter(entry_block, word_type));

  code.split_over(closure, lattice_.alternatives(closures), [&](Element member, Values operands) {
    operands.insert(operands.end(), arguments.begin(), arguments.end());
    code.finish(Call{lattice_[member].function(), /*is_tail=*/true}, std::move(operands));
  });
  sort_blocks(function);
  return entry->second;
}

ConstantId KnownClosureCalls::stand_in_for(GlobalId global, Element closures, size_t arity) {
  ConstantId& stand_in = stand_ins_[global];
  if (stand_in) return stand_in;
  FunctionId id = program_.functions.add({.identity = {program_.globals[global].name}});
  Emitter code(whole_, program_.functions[id]);
  Values operands{code.value(ReadGlobal{global}, {}, program_.globals[global].type)};
  while (operands.size() <= arity) operands.push_back(code.function.add_parameter(entry_block, word_type));
  code.finish(Call{caller_of(closures, arity), /*is_tail=*/true}, std::move(operands));
  return stand_in = program_.constants.closure(id);
}

}  // namespace miser::infer
