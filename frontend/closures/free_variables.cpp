#include "frontend/closures/free_variables.h"

#include <unordered_map>

namespace miser::core {
namespace {

class UsageSearch {
 public:
  UsageSearch(Program& program, Budget& budget)
      : program_(program), budget_(budget), facts_(program.variables.size()) {
    usage_.free.resize(program.functions.size());
  }

  Usage run() {
    for (const Binding& definition : program_.definitions)
      facts_[definition.variable].function = program_.function_bound_by(definition);
    for (FunctionId function : program_.outermost_functions()) walk(program_[function].body);
    while (!kept_.empty()) {
      VariableId variable = kept_.back();
      kept_.pop_back();
      if (facts_[variable].function) usage_.kept_by_own_group.insert(variable);
      if (auto passed = passed_for_.extract(variable))
        kept_.insert(kept_.end(), passed.mapped().begin(), passed.mapped().end());
    }
    return std::move(usage_);
  }

 private:
  struct Facts {
    uint32_t depth = 0;  // How many Lambdas are around its binding.
    FunctionId function;
    bool is_being_defined = false;
  };
  struct Enclosing {
    FunctionId function;
    std::set<FreeVariable> seen;
  };

  void mention(FreeVariable mention) {
    if (program_[mention.variable].is_global) return;
    const Facts& facts = facts_[mention.variable];
    if (mention.as_value && facts.function && !facts.is_being_defined)
      usage_.used_as_value.insert(mention.variable);
    for (size_t depth = enclosing_.size();
         depth > facts.depth && enclosing_[depth - 1].seen.insert(mention).second; --depth) {
      budget_.spend(Budget::table_entry);
      usage_.free[enclosing_[depth - 1].function].push_back(mention);
    }
  }

  bool is_function(VariableId variable) const {
    return program_.mir.types[program_[variable].type].kind == mir::Type::Kind::arrow;
  }

  // `parameter` is the one that it is passed for, if that is known.
  void use_as_value(VariableId variable, VariableId parameter = {}) {
    mention({variable, true});
    if (!is_function(variable) || (facts_[variable].function && !facts_[variable].is_being_defined)) return;
    (parameter && is_function(parameter) ? passed_for_[parameter] : kept_).push_back(variable);
  }

  void walk_call(const Apply& call, VariableId callee) {
    mention({callee, false});
    FunctionId known = facts_[callee].function;
    for (size_t index = 0; index < call.arguments.size(); ++index) {
      const Use* passed = program_[call.arguments[index]].as<Use>();
      bool is_known = known && index < program_[known].parameters.size();
      passed ? use_as_value(passed->variable, is_known ? program_[known].parameters[index] : VariableId())
             : walk(call.arguments[index]);
    }
  }

  void walk_group(std::span<Binding> group) {
    for (const Binding& binding : group) {
      if (binding.variable)
        facts_[binding.variable] = {uint32_t(enclosing_.size()), program_.function_bound_by(binding), true};
    }
    for (const Binding& binding : group) {
      if (binding.value) walk(binding.value);
    }
    for (const Binding& binding : group) {
      if (binding.variable) facts_[binding.variable].is_being_defined = false;
    }
  }

  void walk(ExprId id) {
    Expr& expr = program_[id];
    if (const Use* use = expr.as<Use>()) return use_as_value(use->variable);
    if (const auto* call = expr.as<Apply>(); call && program_[call->function].as<Use>())
      return walk_call(*call, program_[call->function].as<Use>()->variable);
    const auto* lambda = expr.as<Lambda>();
    if (lambda) enclosing_.push_back({lambda->function});
    for_each_binder(program_, id,
                    [&](VariableId variable) { facts_[variable].depth = uint32_t(enclosing_.size()); });
    if (Bindings* bindings = bindings_of(expr)) {
      for (std::span<Binding> group : groups_of(*bindings)) walk_group(group);
    }
    for_each_binding_or_child(
        program_, id, [](Binding&) {}, [&](ExprId child) { walk(child); });
    if (lambda) enclosing_.pop_back();
  }

  Program& program_;
  Budget& budget_;
  Usage usage_;
  Table<VariableId, Facts> facts_;
  std::vector<Enclosing> enclosing_;
  Variables kept_;  // Functions and parameters whose identity is needed.
  std::unordered_map<VariableId, Variables>
      passed_for_;  // By parameter: those whose identity is needed if its is.
};

}  // namespace

Usage find_usage(Program& program, Budget& budget) { return UsageSearch(program, budget).run(); }

}  // namespace miser::core
