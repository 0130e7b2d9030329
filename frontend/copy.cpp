#include "frontend/copy.h"

#include <utility>

#include "support/cases.h"

namespace miser::core {

VariableId Copier::rename(VariableId variable) {
  VariableId fresh = program_.variables.add(program_[variable]);
  program_[fresh].is_global = false;  // The copy may run many times.
  return variables_[variable] = fresh;
}

void Copier::follow(VariableId& variable) const {
  if (auto renamed = variables_.find(variable); renamed != variables_.end()) variable = renamed->second;
}

void Copier::follow(Place& place) {
  Expr root = program_[place.root];
  follow(root.as<Use>()->variable);
  place.root = program_.exprs.add(std::move(root));
}

// A function is checked once: the first copy is the root, as the original may be dropped.
FunctionId Copier::copy(FunctionId id) {
  Identity identity = program_.identity(id);
  program_.identity(id).is_root = false;
  auto& definitions = program_.mir.provenance.definitions;
  if (identity.definition) identity.definition = definitions.add(definitions[identity.definition]);
  return program_.add_function(std::move(identity), program_[id]);
}

ExprId Copier::copy(ExprId original) {
  if (auto replaced = replacements.find(original); replaced != replacements.end())
    return copy(replaced->second);
  budget_.spend_bytes(sizeof(Expr));
  ExprId id = program_.exprs.add(program_[original]);
  match(
      program_[id].node, [&](Use& use) { follow(use.variable); },
      [&](Assign& assign) { follow(assign.variable); },
      [&](Lambda& lambda) { lambda.function = copy(lambda.function); },
      [&](Join& join) {
        for (Join::Point& point : join.points) point.label = labels_[point.label] = program_.add_label();
      },
      [&](core::Jump& jump) { jump.label = labels_.try_emplace(jump.label, jump.label).first->second; },
      [&](Take& take) { follow(take.variable); },
      [&](Guard& guard) {
        for (VariableId& variable : guard.variables) follow(variable);
      },
      [](auto&) {});
  for_each_place(program_[id], [&](Place& place) { follow(place); });
  for_each_binder(program_, id, [&](VariableId& variable) { variable = rename(variable); });
  for_each_child(program_, id, [&](ExprId& child) { child = copy(child); });
  return id;
}

}  // namespace miser::core
