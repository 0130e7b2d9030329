#include "frontend/lower/usage.h"

#include <algorithm>
#include <set>

#include "frontend/lower/function/comparisons.h"
#include "frontend/matching/pattern_walk.h"

namespace miser::lower {

using namespace typing;

bool defines_function(const Binding& binding) {
  const Value* variable = matching::as_variable(*binding.pattern);
  return variable && !variable->is_mutable && as<expr::Function>(*binding.value);
}

std::vector<Type*> rebuildable_variables(const Value& value) {
  if (value.quantified.empty()) return {};
  std::set<std::pair<Type*, bool>> reached;  // With whether it was left of an arrow, or mutable.
  auto walk = [&](auto& self, Type* type, bool is_weak) -> void {
    type = resolved(type);
    if (!reached.emplace(type, is_weak).second) return;
    for (size_t index = 0; index < type->parts.size(); ++index) {
      bool weakens = type->kind == Type::Kind::apply ? type->constructor->variances[index].weak
                                                     : type->kind == Type::Kind::arrow && index == 0;
      self(self, type->parts[index], is_weak || weakens);
    }
  };
  walk(walk, value.type, false);
  std::vector<Type*> variables = value.quantified;
  std::erase_if(variables, [&](Type* variable) { return !reached.contains({resolved(variable), true}); });
  return variables;
}

bool is_ref_access(std::string_view builtin) {
  return builtin == "deref" || builtin == "assign" || builtin == "incr" || builtin == "decr";
}

bool compares_with_constant(const Application& application) {
  if (application.builtin != "equal" && application.builtin != "not_equal") return false;
  return std::any_of(application.arguments.begin(), application.arguments.end(), [](const Expr* argument) {
    const auto* construct = as<expr::Construct>(*argument);
    return construct && construct->arguments.empty();
  });
}

TypeId described_type(std::string_view builtin, TypeId type, const TypeLowering& types) {
  if (builtin == "seeded_hash") return types.parameters_of(type, 4).back();
  bool inspects = find_comparison(builtin) || builtin == "min" || builtin == "max" || builtin == "hash" ||
                  builtin == "inject";
  return inspects ? types.parameters_of(type, 1).back() : no_type;
}

void Usage::declare(TopLevelGroup top) {
  for (const Binding& binding : top.group->bindings) {
    if (!top.group->is_recursive && names_.add_alias(binding, top.frame)) continue;
    for (const Value* variable : matching::bound_variables(*binding.pattern)) {
      groups_.emplace(Place{variable, top.frame}, top);
    }
  }
}

const TopLevelGroup* Usage::group_of(Variable variable) const {
  auto found = groups_.find(place_of(variable));
  return found == groups_.end() ? nullptr : &found->second;
}

const FreeNames& Usage::free_names(Place code) const { return free_names_.at(code); }

const VariableUsage& Usage::usage_of(Variable variable) const {
  static const VariableUsage unused;
  auto found = variables_.find(place_of(variable));
  return found == variables_.end() ? unused : found->second;
}

bool Usage::is_kept_by_its_group(Variable function) const {
  NeedId identity = usage_of(function).identity;
  return identity && is_needed(identity);
}

TailModConsPlan Usage::tail_mod_cons_plan(Place function, Turn turn) const {
  auto found = plans_.find(function);
  return found == plans_.end() ? TailModConsPlan() : found->second[size_t(turn)];
}

TypeIds Usage::described_variables(Variable variable) {
  TypeIds described;
  for (Type* quantified : variable.declaration->quantified) {
    auto need = need_of_.find({resolved(quantified), variable.frame});
    if (need != need_of_.end() && is_needed(need->second)) {
      described.push_back(types_.lower(quantified, variable.frame));
    }
  }
  return described;
}

void Usage::add_rule(NeedId condition, NeedId need) {
  if (!condition || is_needed(condition)) return mark_needed(need);
  needs_[condition].implies.push_back(need);
}

void Usage::mark_needed(NeedId first) {
  for (std::vector<NeedId> pending{first}; !pending.empty();) {
    Need& need = needs_[pending.back()];
    pending.pop_back();
    need.is_needed = true;
    pending.insert(pending.end(), need.implies.begin(), need.implies.end());
    need.implies.clear();
  }
}

}  // namespace miser::lower
