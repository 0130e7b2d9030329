#include "frontend/closures/local_refs.h"

#include <unordered_map>

#include "ir/core/builder.h"

namespace miser::core {
namespace {

struct RefElimination {
  struct Ref {
    Binding* binding;
    FunctionId owner;
    Exprs accesses;
  };
  Program& program;
  std::unordered_map<VariableId, Ref> refs;  // Those that have not been seen to escape.

  void run(FunctionId function) {
    walk(program[function].body, function);
    for (const auto& [variable, ref] : refs) {
      ref.binding->value = program[ref.binding->value].operands().front();
      program[variable].type = program[ref.binding->value].type;
      program[variable].is_mutable = true;
      if (mir::VariableId shown = program[variable].debugged)
        program.mir.generics.variables[shown].is_contents = true;
      for (ExprId id : ref.accesses) {
        Expr& access = program[id];
        access.node =
            access.op<mir::Field>() ? Expr::Node(Use{variable}) : Assign{variable, access.operands().back()};
      }
    }
  }

  bool makes_local_ref(const Binding& binding) const {
    if (!binding.variable || program[binding.variable].is_global || program[binding.variable].is_mutable)
      return false;
    const auto* make = program[binding.value].op<mir::Make>();
    return make && program.mir.shapes[make->shape].description == ref_block;
  }

  void walk(ExprId id, FunctionId function) {
    const Expr& expr = program[id];
    if (const Use* use = expr.as<Use>()) refs.erase(use->variable);
    if (const auto* lambda = expr.as<Lambda>()) function = lambda->function;
    if (expr.op<mir::Field>() || expr.op<mir::SetField>()) {
      const Exprs& operands = expr.operands();
      auto ref = refs.find(program.variable_of(operands.front()));
      if (ref != refs.end() && ref->second.owner == function) {
        ref->second.accesses.push_back(id);
        if (operands.size() > 1) walk(operands.back(), function);
        return;
      }
    }
    auto enter = [&](Binding& binding) {
      if (binding.value) walk(binding.value, function);
      if (makes_local_ref(binding)) refs[binding.variable] = {&binding, function};
    };
    for_each_binding_or_child(program, id, enter, [&](ExprId child) { walk(child, function); });
  }
};

}  // namespace

void eliminate_local_refs(Program& program) {
  for (FunctionId function : program.outermost_functions()) RefElimination{program}.run(function);
}

}  // namespace miser::core
