// Lowers methods, generic calls, and the operations on `dyn`. See ir/mir/generics.h for what they become.
#include "frontend/lower/generics.h"

#include <algorithm>

#include "frontend/lower/function_lowering.h"
#include "frontend/matching/pattern_walk.h"

namespace miser::lower {

using namespace typing;

mir::GenericId GenericLowering::id_of(Variable generic) {
  if (auto known = ids_.find(place_of(generic)); known != ids_.end()) return known->second;
  mir::Generics& generics = whole_.program.generics;
  const Value& value = *generic.declaration;
  mir::GenericId id = generics.functions.add(
      {std::string(value.name), value.path, whole_.annotations.unit_of(value.span).name, value.span});
  ids_[place_of(generic)] = id;
  generics.no_method = exception("No_method");
  generics.ambiguous_method = exception("Ambiguous_method");
  for (auto [method, frame] : std::exchange(waiting_[place_of(generic)], {})) define(*method, frame, 0);
  return id;
}

void GenericLowering::declare_library_method(const item::Method& method, const Frame* frame) {
  waiting_[place_of(whole_.names.resolve(method.generic, frame))].push_back({&method, frame});
}

mir::World GenericLowering::define_users_method(const item::Method& method, const Frame* frame) {
  define(method, frame, ++last_world_);
  return last_world_;
}

void GenericLowering::define(const item::Method& method, const Frame* frame, mir::World world) {
  mir::Program& program = whole_.program;
  mir::GenericId generic = id_of(whole_.names.resolve(method.generic, frame));
  const Binding& binding = method.code.bindings.front();
  whole_.usage.analyse({&method.code, frame});
  KnownFunction& function = whole_.add_written_function(*binding.value, &binding, true, frame);
  // Dispatch binds every static parameter, whether the body needs its descriptor or not.
  function.described = whole_.types.lower(matching::as_variable(*binding.pattern)->quantified, frame);

  FunctionId code = whole_.id_of(function);
  Identity& identity = program.functions[code].identity;
  identity.is_root = false;
  program.provenance.definitions[identity.definition].is_method = true;
  mir::MethodId id =
      program.generics.methods.add({generic, code, function.described,
                                    whole_.types.lower(method.parameters, frame), method.has_vararg, world});
  program.generics.functions[generic].methods.push_back(id);
}

mir::ExceptionId GenericLowering::exception(std::string_view name) {
  const Constructor* constructor =
      whole_.typed.store().predefined().module->components.find<Constructor>(name);
  return whole_.program.constants[whole_.top_level_exception({constructor, whole_.frames.top()})].exception();
}

void GenericLowering::prepare_for_casts() { whole_.program.generics.bad_cast = exception("Bad_cast"); }

void GenericLowering::prepare_for_splats() {
  mir::Generics& generics = whole_.program.generics;
  if (generics.splat) return;
  generics.iterate = id_of(whole_.library_value("Generic", "iterate"));
  Meaning splat = whole_.top_level_meaning(whole_.library_value("Miser_splat", "splat"));
  generics.splat = whole_.id_of(*std::get<Callable>(splat).function);
}

// ---- Inside a function ----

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
