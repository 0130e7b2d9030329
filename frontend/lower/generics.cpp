#include "frontend/lower/generics.h"

#include "frontend/lower/program_lowering.h"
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

}  // namespace miser::lower
