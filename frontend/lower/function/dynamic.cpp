// Lowers generic calls and the operations on `dyn`. See ir/mir/generics.h for what they become.
#include "frontend/lower/function/function_lowering.h"

namespace miser::lower {

using namespace typing;

ValueId FunctionLowering::inject(ValueId value, TypeId type) {
  return type == dyn_type ? value : builder_.value(mir::Inject{type}, {descriptor(type), value}, dyn_type);
}

ValueId FunctionLowering::type_test(const expr::TypeTest& test, TypeId result) {
  TypeId type = types_.lower(test.type, frame_);
  Values operands{value(*test.value)};
  for (ValueId each : descriptors(program_.types.variables_of(type))) operands.push_back(each);
  if (!test.is_cast) return emit(mir::TypeTest{type}, std::move(operands), result);
  whole_.generics.prepare_for_casts();
  return emit(mir::Cast{type}, std::move(operands), result);
}

// The arguments are evaluated as any call's are, and then splatted from left to right.
ValueId FunctionLowering::generic_call(const expr::GenericCall& call, bool is_tail) {
  Variable generic = whole_.names.resolve(std::get<expr::Variable>(call.function->node).value, frame_);
  mir::CallGeneric op{whole_.generics.id_of(generic), is_tail};
  if (std::optional<Assumption> assumption = whole_.annotations.of_call(*call.function)) {
    op.assumption = program_.provenance.assumptions.add(*assumption);
  }
  Values arguments = right_to_left(call.arguments);
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (!call.is_splatted[index]) continue;
    At at(*this, call.arguments[index]->span);
    whole_.generics.prepare_for_splats();
    arguments[index] = emit(mir::Splat{}, {arguments[index]}, dyn_type);
    if (!op.splices) op.splices = program_.generics.splices.add(call.is_splatted);
  }
  return emit_call(op, std::move(arguments), {dyn_type, is_tail});
}

void FunctionLowering::enter_world(mir::World world, Span method) {
  At at(*this, method);
  builder_.effect(mir::EnterWorld{world}, {});
}

// ---- The variables that `miser types` shows ----

void FunctionLowering::observe(const Value& variable, ValueId value) {
  if (!whole_.options.observes_variables || !whole_.sources.is_given(variable.span) || variable.name == "_")
    return;
  At at(*this, variable.span);
  builder_.effect(mir::Observe{program_.generics.variables.add({std::string(variable.name), variable.span})},
                  {value});
}

void FunctionLowering::observe_slots() {
  if (!whole_.options.observes_variables) return;
  std::unordered_map<SlotId, mir::VariableId> variables;
  for (SlotId id : function_.slots.ids()) {
    const mir::Slot& slot = function_.slots[id];
    if (whole_.sources.is_given(slot.span))
      variables[id] = program_.generics.variables.add({slot.name, slot.span});
  }
  for (mir::Block& block : function_.blocks) {
    for (mir::Instr& instr : std::exchange(block.instrs, {})) {
      if (const auto* write = instr.as<mir::WriteSlot>(); write && variables.contains(write->slot)) {
        block.instrs.push_back({mir::Observe{variables[write->slot]}, instr.operands, {}, instr.origin});
      }
      block.instrs.push_back(std::move(instr));
    }
  }
}

}  // namespace miser::lower
