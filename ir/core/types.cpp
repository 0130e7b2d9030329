#include "ir/core/types.h"

#include "support/mapped.h"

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

// A variable that the scheme does not mention has no values, and so may as well be `unit`. A `word` in the
// instance says nothing: it is the payload of a tag that the instance does not allow.
TypeIds instantiate(const mir::Types& types, const TypeIds& variables, TypeId scheme, TypeId instance) {
  if (variables.empty()) return variables;
  std::map<TypeId, TypeId> images;
  std::set<std::pair<TypeId, TypeId>> seen;
  for (std::vector<std::pair<TypeId, TypeId>> pending{{scheme, instance}}; !pending.empty();) {
    auto [general, particular] = pending.back();
    pending.pop_back();
    if (types.is_closed(general) || particular == word_type || !seen.emplace(general, particular).second)
      continue;
    images.emplace(general, particular);
    const TypeIds& from = types[general].arguments;
    const TypeIds& to = types[particular].arguments;
    for (size_t index = 0; index < std::min(from.size(), to.size()); ++index)
      pending.emplace_back(from[index], to[index]);
  }
  return mapped(variables, [&](TypeId each) { return images.try_emplace(each, unit_type).first->second; });
}

TypeId described_part(mir::Types& types, TypeId type) {
  std::map<TypeId, TypeId> done;
  auto walk = [&](auto& self, TypeId part) -> TypeId {
    if (types[part].arguments.empty()) return part;
    if (auto known = done.find(part); known != done.end()) return known->second;
    bool is_tagged = types.declaration_of(part) && types.declaration_of(part)->name == mir::tagged_name;
    mir::Type copy = types[part];
    for (TypeId& argument : copy.arguments) argument = is_tagged ? unit_type : self(self, argument);
    return done[part] = types.intern(copy);
  };
  return walk(walk, type);
}

}  // namespace miser::core
