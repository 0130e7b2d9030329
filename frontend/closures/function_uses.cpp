#include "frontend/closures/function_uses.h"

#include <limits>

namespace miser::core {

// A greatest fixed point: nothing is kept until some use shows that it may be.
FunctionUses::FunctionUses(Program& program)
    : owners(program.variables.size()),
      parents(program.functions.size()),
      program_(program),
      functions_(program.variables.size()) {
  for (const Binding& definition : program.definitions)
    functions_[definition.variable] = program.function_bound_by(definition);
  for (FunctionId function : program.outermost_functions()) enter(function, {});
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const Occurrence& occurrence : occurrences) has_changed |= narrow(occurrence);
  }
}

void FunctionUses::enter(FunctionId function, FunctionId parent) {
  parents[function] = parent;
  for (VariableId parameter : program_[function].parameters) {
    owners[parameter] = function;
    uint32_t marked = program_[parameter].marked_arrows;
    given_[parameter] = marked > 0 ? marked : std::numeric_limits<uint32_t>::max();
  }
  walk(program_[function].body, function);
}

void FunctionUses::walk(ExprId id, FunctionId inside, ExprId call, int32_t argument) {
  const Expr& expr = program_[id];
  if (expr.as<Use>() || expr.as<Lambda>()) {
    occurrences.push_back({id, inside, call, argument});
    if (const auto* lambda = expr.as<Lambda>()) enter(lambda->function, inside);
  } else if (const auto* apply = expr.as<Apply>()) {
    occurrences.push_back({id, inside, call, argument});
    walk(apply->function, inside, id);
    for (int32_t index = 0; ExprId each : apply->arguments) walk(each, inside, id, index++);
  } else {
    for_each_binder(program_, id, [&](VariableId variable) { owners[variable] = inside; });
    auto bind = [&](const Binding& binding) {
      if (FunctionId function = program_.function_bound_by(binding)) {
        enter(functions_[binding.variable] = function, inside);
      } else if (binding.value) {
        walk(binding.value, inside);
      }
    };
    for_each_binding_or_child(program_, id, bind, [&](ExprId child) { walk(child, inside); });
  }
}

FunctionId FunctionUses::function_in(ExprId expr) const {
  if (const auto* lambda = program_[expr].as<Lambda>()) return lambda->function;
  const Use* use = program_[expr].as<Use>();
  return use && use->variable.index < functions_.size() ? functions_[use->variable] : FunctionId();
}

uint32_t FunctionUses::arguments_given(const Occurrence& occurrence) const {
  if (!occurrence.call) return 0;
  const Apply& call = *program_[occurrence.call].as<Apply>();
  if (occurrence.argument < 0) return uint32_t(call.arguments.size());
  FunctionId callee = function_in(call.function);
  if (!callee) return 0;
  const Variables& parameters = program_[callee].parameters;
  bool is_full = call.arguments.size() >= parameters.size();
  return is_full && occurrence.argument < std::ssize(parameters) ? given_.at(parameters[occurrence.argument])
                                                                 : 0;
}

bool FunctionUses::may_outlive(FunctionId inner, FunctionId owner) const {
  for (; inner && inner != owner; inner = parents[inner]) {
    if (kept_.contains(inner)) return true;
  }
  return false;
}

// Says whether it has learnt anything.
bool FunctionUses::narrow(const Occurrence& occurrence) {
  const Use* use = program_[occurrence.expr].as<Use>();
  FunctionId function = function_in(occurrence.expr);
  auto parameter = use ? given_.find(use->variable) : given_.end();
  if (!function && (parameter == given_.end() || program_[use->variable].marked_arrows > 0)) return false;
  uint32_t given =
      use && may_outlive(occurrence.inside, owners[use->variable]) ? 0 : arguments_given(occurrence);
  if (function) return given < program_[function].parameters.size() && kept_.insert(function).second;
  return given < std::exchange(parameter->second, std::min(given, parameter->second));
}

}  // namespace miser::core
