#include "frontend/closures/free_variables.h"

#include <unordered_map>

namespace miser::core {
namespace {

struct UsageSearch {
  struct Facts {
    uint32_t depth = 0;  // How many Lambdas are around its binding.
    FunctionId function;
    bool is_being_defined = false;
  };
  struct Enclosing {
    FunctionId function;
    std::set<FreeVariable> seen;
  };
  Program& program;
  Budget& budget;
  Usage usage;
  Table<VariableId, Facts> facts{program.variables.size()};
  std::vector<Enclosing> enclosing;
  Variables kept;                                        // Functions and parameters whose identity is needed.
  std::unordered_map<VariableId, Variables> passed_for;  // By parameter: those that are kept if it is.

  Usage run() {
    usage.free.resize(program.functions.size());
    for (const Binding& definition : program.definitions)
      facts[definition.variable].function = program.function_bound_by(definition);
    for (FunctionId function : program.outermost_functions()) walk(program[function].body);
    while (!kept.empty()) {
      VariableId variable = kept.back();
      kept.pop_back();
      if (facts[variable].function) usage.kept_by_own_group.insert(variable);
      if (auto passed = passed_for.extract(variable))
        kept.insert(kept.end(), passed.mapped().begin(), passed.mapped().end());
    }
    return std::move(usage);
  }

  void mention(FreeVariable mention) {
    if (program[mention.variable].is_global) return;
    const Facts& known = facts[mention.variable];
    if (mention.as_value && known.function && !known.is_being_defined)
      usage.used_as_value.insert(mention.variable);
    for (size_t depth = enclosing.size();
         depth > known.depth && enclosing[depth - 1].seen.insert(mention).second; --depth) {
      budget.spend(Budget::table_entry);
      usage.free[enclosing[depth - 1].function].push_back(mention);
    }
  }

  bool is_function(VariableId variable) const {
    return program.mir.types[program[variable].type].kind == mir::Type::Kind::arrow;
  }

  // `parameter` is the one that it is passed for, if that is known.
  void use_as_value(VariableId variable, VariableId parameter = {}) {
    mention({variable, true});
    if (!is_function(variable) || (facts[variable].function && !facts[variable].is_being_defined)) return;
    (parameter && is_function(parameter) ? passed_for[parameter] : kept).push_back(variable);
  }

  void walk_call(const Apply& call, VariableId callee) {
    mention({callee, false});
    FunctionId known = facts[callee].function;
    for (size_t index = 0; index < call.arguments.size(); ++index) {
      VariableId passed = program.variable_of(call.arguments[index]);
      bool is_known = known && index < program[known].parameters.size();
      passed ? use_as_value(passed, is_known ? program[known].parameters[index] : VariableId())
             : walk(call.arguments[index]);
    }
  }

  void walk_group(std::span<Binding> group) {
    for (const Binding& binding : group) {
      if (binding.variable)
        facts[binding.variable] = {uint32_t(enclosing.size()), program.function_bound_by(binding), true};
    }
    for (const Binding& binding : group) {
      if (binding.value) walk(binding.value);
    }
    for (const Binding& binding : group) {
      if (binding.variable) facts[binding.variable].is_being_defined = false;
    }
  }

  void walk(ExprId id) {
    Expr& expr = program[id];
    if (const Use* use = expr.as<Use>()) return use_as_value(use->variable);
    if (const auto* call = expr.as<Apply>(); call && program.variable_of(call->function))
      return walk_call(*call, program.variable_of(call->function));
    const auto* lambda = expr.as<Lambda>();
    if (lambda) enclosing.push_back({lambda->function});
    for_each_binder(program, id,
                    [&](VariableId variable) { facts[variable].depth = uint32_t(enclosing.size()); });
    for (std::span<Binding> group : groups_of(expr)) walk_group(group);
    for_each_body(program, id, [&](ExprId child) { walk(child); });
    if (lambda) enclosing.pop_back();
  }
};

}  // namespace

Usage find_usage(Program& program, Budget& budget) { return UsageSearch{program, budget}.run(); }

}  // namespace miser::core
