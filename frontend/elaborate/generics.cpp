#include "frontend/elaborate/generics.h"

namespace miser::elaborate {

using namespace typing;

mir::GenericId generic_id(Whole& whole, Variable generic) {
  if (auto known = whole.generic_ids.find(generic); known != whole.generic_ids.end()) return known->second;
  mir::Generics& generics = whole.program.mir.generics;
  const Value& value = *generic.declaration;
  mir::GenericId id = generics.functions.add(
      {std::string(value.name), value.path, whole.annotations.unit_of(value.span).name, value.span});
  whole.generic_ids[generic] = id;
  generics.no_method = predefined_exception(whole, "No_method");
  generics.ambiguous_method = predefined_exception(whole, "Ambiguous_method");
  for (auto [method, frame] : std::exchange(whole.library_methods[generic], {}))
    define_method(whole, *method, frame, 0);
  return id;
}

void define_method(Whole& whole, const item::Method& method, const Frame* frame, mir::World world) {
  mir::Program& program = whole.program.mir;
  mir::GenericId generic = generic_id(whole, whole.names.resolve(method.generic, frame));
  VariableId variable = whole.top_level.define_function(method.code.bindings.front(), method.code, frame);
  // Dispatch binds every static parameter, whether the body needs its descriptor or not.
  whole.program[variable].takes_every_descriptor = true;
  FunctionId code = whole.functions.at(variable);
  Identity& identity = program.functions[code].identity;
  identity.is_root = false;
  program.provenance.definitions[identity.definition].is_method = true;
  mir::MethodId id =
      program.generics.methods.add({generic, code, whole.program[variable].quantified,
                                    whole.types.lower(method.parameters, frame), method.has_vararg, world});
  program.generics.functions[generic].methods.push_back(id);
}

mir::ExceptionId predefined_exception(Whole& whole, std::string_view name) {
  const Constructor* constructor = whole.predefined().module->components.find<Constructor>(name);
  return whole.program.mir.constants[whole.top_level.exception_of({constructor, whole.frames.top()})]
      .exception();
}

void prepare_for_splats(Whole& whole) {
  mir::Generics& generics = whole.program.mir.generics;
  if (generics.splat) return;
  generics.iterate = generic_id(whole, whole.top_level.library_name("Generic", "iterate"));
  Variable splat = whole.top_level.library_name("Miser_splat", "splat");
  generics.splat = whole.functions.at(whole.top_level.variable_of(splat));
}

}  // namespace miser::elaborate
