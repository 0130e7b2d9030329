#include "frontend/closures/local_refs.h"

#include <unordered_map>

#include "ir/core/builder.h"

namespace miser::core {
namespace {

class RefElimination {
 public:
  explicit RefElimination(Program& program) : program_(program) {}

  void run(FunctionId function) {
    walk(program_[function].body, function);
    for (const auto& [variable, ref] : std::exchange(refs_, {})) {
      ref.binding->value = program_[ref.binding->value].as<Primitive>()->operands.front();
      program_[variable].type = program_[ref.binding->value].type;
      program_[variable].is_mutable = true;
      if (mir::VariableId shown = program_[variable].debugged)
        program_.mir.generics.variables[shown].is_contents = true;
      for (ExprId id : ref.accesses) {
        Expr& access = program_[id];
        access.node = access.op<mir::Field>() ? Expr::Node(Use{variable})
                                              : Assign{variable, access.as<Primitive>()->operands.back()};
      }
    }
  }

 private:
  struct Ref {
    Binding* binding;
    FunctionId owner;
    Exprs accesses;
  };

  bool makes_local_ref(const Binding& binding) const {
    if (!binding.variable || program_[binding.variable].is_global || program_[binding.variable].is_mutable)
      return false;
    const auto* make = program_[binding.value].op<mir::Make>();
    return make && program_.mir.shapes[make->shape].description == ref_block;
  }

  void walk(ExprId id, FunctionId function) {
    const Expr& expr = program_[id];
    if (const Use* use = expr.as<Use>()) refs_.erase(use->variable);
    if (const auto* lambda = expr.as<Lambda>()) function = lambda->function;
    if (expr.op<mir::Field>() || expr.op<mir::SetField>()) {
      const Exprs& operands = expr.as<Primitive>()->operands;
      const Use* block = program_[operands.front()].as<Use>();
      if (auto ref = block ? refs_.find(block->variable) : refs_.end();
          ref != refs_.end() && ref->second.owner == function) {
        ref->second.accesses.push_back(id);
        if (operands.size() > 1) walk(operands.back(), function);
        return;
      }
    }
    auto enter = [&](Binding& binding) {
      if (binding.value) walk(binding.value, function);
      if (makes_local_ref(binding)) refs_[binding.variable] = {&binding, function};
    };
    for_each_binding_or_child(program_, id, enter, [&](ExprId child) { walk(child, function); });
  }

  Program& program_;
  std::unordered_map<VariableId, Ref> refs_;  // Those that have not been seen to escape.
};

}  // namespace

void eliminate_local_refs(Program& program) {
  for (FunctionId function : program.outermost_functions()) RefElimination(program).run(function);
}

}  // namespace miser::core
