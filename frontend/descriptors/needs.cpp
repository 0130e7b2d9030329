#include "frontend/descriptors/needs.h"

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "ir/core/types.h"

namespace miser::core {
namespace {

class NeedSearch {
 public:
  explicit NeedSearch(Program& program) : program_(program) {}

  void run() {
    for (FunctionId code : program_.top_level) walk(program_[code].body, nullptr);
    for (const Binding& definition : program_.definitions) walk(definition, nullptr);
    while (!wanted_.empty()) {
      Occurrence wanted = wanted_.back();
      wanted_.pop_back();
      for (TypeId variable : program_.mir.types.variables_of(wanted.type)) need(variable, wanted.binder);
    }
    for (const Binder& binder : binders_) {  // In the order of their quantifiers.
      Variable& variable = program_[binder.variable];
      TypeIds needed = std::exchange(variable.described, variable.quantified);
      std::erase_if(variable.described, [&](TypeId each) { return std::ranges::count(needed, each) == 0; });
    }
  }

 private:
  struct Binder {  // A polymorphic binding around some code.
    VariableId variable;
    const Binder* outer;
  };
  struct Occurrence {
    TypeId type;
    const Binder* binder;
  };

  void walk(const Binding& binding, const Binder* binder) {
    if (binding.variable && !program_[binding.variable].quantified.empty()) {
      binder = &binders_.emplace_back(Binder{binding.variable, binder});
      for (TypeId variable : program_[binding.variable].quantified) {
        if (program_[binding.variable].takes_every_descriptor) wanted_.push_back({variable, binder});
      }
    }
    if (binding.value) walk(binding.value, binder);
  }

  void walk(ExprId id, const Binder* binder) {
    Expr& expr = program_[id];
    if (const auto* descriptor = expr.as<Descriptor>()) wanted_.push_back({descriptor->type, binder});
    if (const Use* use = expr.as<Use>();
        use && !use->is_general && !program_[use->variable].quantified.empty())
      uses_[use->variable].push_back({expr.type, binder});
    for_each_binding_or_child(
        program_, id, [&](Binding& binding) { walk(binding, binder); },
        [&](ExprId child) { walk(child, binder); });
  }

  void need(TypeId variable, const Binder* binder) {
    while (binder && std::ranges::count(program_[binder->variable].quantified, variable) == 0)
      binder = binder->outer;
    if (!binder) return;
    Variable& value = program_[binder->variable];
    if (std::ranges::count(value.described, variable) > 0) return;
    value.described.push_back(variable);
    for (const Occurrence& use : uses_[binder->variable])
      wanted_.push_back(
          {instantiate(program_.mir.types, {variable}, value.type, use.type).front(), use.binder});
  }

  Program& program_;
  std::deque<Binder> binders_;
  std::unordered_map<VariableId, std::vector<Occurrence>> uses_;
  std::vector<Occurrence> wanted_;  // Types whose descriptors are built.
};

}  // namespace

void find_needs(Program& program) { NeedSearch(program).run(); }

}  // namespace miser::core
