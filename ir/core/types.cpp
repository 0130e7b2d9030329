#include "ir/core/types.h"

namespace miser::core {

TypeId result_of(const mir::Types& types, TypeId function, size_t count) {
  for (; count > 0; --count) {
    if (types[function].kind != mir::Type::Kind::arrow) return word_type;
    function = types[function].arguments[1];
  }
  return function;
}

TypeIds parameters_of(const mir::Types& types, TypeId function, size_t count) {
  TypeIds parameters;
  for (; count > 0; --count, function = result_of(types, function, 1))
    parameters.push_back(types[function].kind == mir::Type::Kind::arrow ? types[function].arguments[0]
                                                                        : word_type);
  return parameters;
}

// A variable that the scheme does not mention has no values, and so may as well be `unit`.
TypeIds instantiate(const mir::Types& types, const TypeIds& variables, TypeId scheme, TypeId instance) {
  if (variables.empty() || scheme == instance) return variables;
  std::map<TypeId, TypeId> images;
  for (std::vector<std::pair<TypeId, TypeId>> pending{{scheme, instance}}; !pending.empty();) {
    auto [general, particular] = pending.back();
    pending.pop_back();
    if (types.is_closed(general) || !images.emplace(general, particular).second) continue;
    const TypeIds& from = types[general].arguments;
    const TypeIds& to = types[particular].arguments;
    for (size_t index = 0; index < std::min(from.size(), to.size()); ++index)
      pending.emplace_back(from[index], to[index]);
  }
  TypeIds result;
  for (TypeId variable : variables) result.push_back(images.try_emplace(variable, unit_type).first->second);
  return result;
}

}  // namespace miser::core
