#include "frontend/matching/pattern_walk.h"

#include <unordered_set>

#include "support/cases.h"

namespace miser::matching {

using namespace typing;

void for_each_subpattern(const Pattern& pattern, const std::function<void(const Pattern&)>& visit,
                         bool enters_choices) {
  auto each = [&](const std::vector<const Pattern*>& parts) {
    for (const Pattern* part : parts) for_each_subpattern(*part, visit, enters_choices);
  };
  if (!enters_choices && std::holds_alternative<pattern::Or>(pattern.node)) return;
  visit(pattern);
  match(
      pattern.node, [&](const pattern::Tuple& tuple) { each(tuple.items); },
      [&](const pattern::Construct& construct) { each(construct.arguments); },
      [&](const pattern::List& list) {
        each(list.items);
        each({list.tail});
      },
      [&](const pattern::Array& array) { each(array.items); },
      [&](const pattern::Record& record) { each(record.fields); },
      [&](const pattern::Or& either) { each(either.alternatives); },
      [&](const pattern::Alias& alias) { each({alias.pattern}); },
      [&](const pattern::Deref& deref) { each({deref.pattern}); },
      [&](const pattern::Lazy& lazy) { each({lazy.pattern}); }, [](const auto&) {});
}

const Value* as_variable(const Pattern& pattern) {
  const auto* variable = std::get_if<pattern::Variable>(&pattern.node);
  return variable ? variable->value : nullptr;
}

std::vector<const Value*> bound_variables(const Pattern& pattern) {
  if (const Value* only = as_variable(pattern)) return {only};
  std::vector<const Value*> variables;
  std::unordered_set<const Value*> seen;
  for_each_subpattern(pattern, [&](const Pattern& part) {
    const auto* alias = std::get_if<pattern::Alias>(&part.node);
    const Value* variable = alias ? alias->value : as_variable(part);
    if (variable && seen.insert(variable).second) variables.push_back(variable);
  });
  return variables;
}

}  // namespace miser::matching
