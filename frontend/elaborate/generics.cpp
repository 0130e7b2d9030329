#include "frontend/elaborate/generics.h"

#include "frontend/elaborate/context.h"

namespace miser::elaborate {

using namespace typing;

mir::GenericId GenericTable::id_of(Variable generic) {
  if (auto known = ids_.find(generic); known != ids_.end()) return known->second;
  mir::Generics& generics = whole_.program.mir.generics;
  const Value& value = *generic.declaration;
  mir::GenericId id = generics.functions.add(
      {std::string(value.name), value.path, whole_.annotations.unit_of(value.span).name, value.span});
  ids_[generic] = id;
  generics.no_method = exception("No_method");
  generics.ambiguous_method = exception("Ambiguous_method");
  for (auto [method, frame] : std::exchange(waiting_[generic], {})) define(*method, frame, 0);
  return id;
}

void GenericTable::declare_library_method(const item::Method& method, const Frame* frame) {
  waiting_[whole_.names.resolve(method.generic, frame)].push_back({&method, frame});
}

mir::World GenericTable::define_users_method(const item::Method& method, const Frame* frame) {
  define(method, frame, ++last_world_);
  return last_world_;
}

void GenericTable::define(const item::Method& method, const Frame* frame, mir::World world) {
  mir::Program& program = whole_.program.mir;
  mir::GenericId generic = id_of(whole_.names.resolve(method.generic, frame));
  VariableId variable = whole_.top_level.define_function(method.code.bindings.front(), method.code, frame);
  // Dispatch binds every static parameter, whether the body needs its descriptor or not.
  whole_.program[variable].takes_every_descriptor = true;
  FunctionId code = whole_.functions.at(variable);
  Identity& identity = program.functions[code].identity;
  identity.is_root = false;
  program.provenance.definitions[identity.definition].is_method = true;
  mir::MethodId id =
      program.generics.methods.add({generic, code, whole_.program[variable].quantified,
                                    whole_.types.lower(method.parameters, frame), method.has_vararg, world});
  program.generics.functions[generic].methods.push_back(id);
}

mir::ExceptionId GenericTable::exception(std::string_view name) {
  const Constructor* constructor = whole_.predefined().module->components.find<Constructor>(name);
  return whole_.program.mir.constants[whole_.top_level.exception_of({constructor, whole_.frames.top()})]
      .exception();
}

void GenericTable::prepare_for_casts() { whole_.program.mir.generics.bad_cast = exception("Bad_cast"); }

void GenericTable::prepare_for_splats() {
  mir::Generics& generics = whole_.program.mir.generics;
  if (generics.splat) return;
  generics.iterate = id_of(whole_.top_level.library_name("Generic", "iterate"));
  Variable splat = whole_.top_level.library_name("Miser_splat", "splat");
  generics.splat = whole_.functions.at(whole_.top_level.variable_of(splat));
}

}  // namespace miser::elaborate
