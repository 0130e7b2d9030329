#include "passes/infer/substitution.h"

namespace miser::infer {

using namespace mir;

void match_type(const Types& types, TypeId pattern_id, TypeId id, Substitution& bound) {
  if (!pattern_id || !id || id == word_type || types.is_closed(pattern_id)) return;
  const Type& pattern = types[pattern_id];
  const Type& type = types[id];
  if (pattern.kind == Type::Kind::variable && pattern_id != id) bound.emplace(pattern_id, id);
  if (pattern.kind != type.kind || pattern.index != type.index ||
      pattern.arguments.size() != type.arguments.size())
    return;
  for (size_t index = 0; index < type.arguments.size(); ++index) {
    bool repeats = index > 0 && pattern.arguments[index] == pattern.arguments[index - 1];
    if (!repeats) match_type(types, pattern.arguments[index], type.arguments[index], bound);
  }
}

TypeId substitute(Types& types, TypeId type, const Substitution& bound) {
  if (!type || types.is_closed(type)) return type;
  std::vector<TypeId> variables;
  std::vector<TypeId> by;
  for (auto [variable, meaning] : bound) {
    variables.push_back(variable);
    by.push_back(meaning ? meaning : variable);
  }
  return types.substitute(type, variables, by);
}

}  // namespace miser::infer
