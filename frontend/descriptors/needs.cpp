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

  std::set<std::string> run() {
    for (FunctionId code : program_.top_level) walk(program_[code].body, nullptr);
    for (const Binding& definition : program_.definitions) walk(definition, nullptr);
    while (!wanted_.empty()) {
      Occurrence wanted = wanted_.back();
      wanted_.pop_back();
      wanted.type = described_part(program_.mir.types, wanted.type);
      for (TypeId variable : program_.mir.types.variables_of(wanted.type)) need(variable, wanted.binder);
      if (!waiting_.empty()) need_witnesses_in(wanted.type);
    }
    for (const Binder& binder : binders_) {  // In the order of their quantifiers.
      Variable& variable = program_[binder.variable];
      TypeIds needed = std::exchange(variable.described, variable.quantified);
      std::erase_if(variable.described, [&](TypeId each) { return std::ranges::count(needed, each) == 0; });
    }
    return std::move(witnesses_);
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
    if (const auto* descriptor = expr.as<Descriptor>())
      (descriptor->witness.empty() ? wanted_ : waiting_[descriptor->witness])
          .push_back({descriptor->type, binder});
    if (const Use* use = expr.as<Use>();
        use && !use->is_general && !program_[use->variable].quantified.empty())
      uses_[use->variable].push_back({expr.type, binder});
    for_each_binding_or_child(
        program_, id, [&](Binding& binding) { walk(binding, binder); },
        [&](ExprId child) { walk(child, binder); });
  }

  void need_witness(const std::string& witness) {
    witnesses_.insert(witness);
    if (auto built = waiting_.extract(witness))
      wanted_.insert(wanted_.end(), built.mapped().begin(), built.mapped().end());
  }

  void need_witnesses_in(TypeId type) {
    for (TypeId part : reachable_types(program_, type, reached_)) {
      const mir::Declaration* declaration = program_.mir.types.declaration_of(part);
      if (!declaration) continue;
      if (declaration->name == mir::package_name) need_witness(declaration->name);
      for (const mir::ConstructorDeclaration& constructor : declaration->constructors) {
        if (constructor.fields.back().type == descriptor_type) need_witness(constructor.name);
      }
      if (declaration->kind != mir::Declaration::Kind::exception) continue;
      for (const mir::ExceptionConstructor& exception : program_.mir.exceptions) {
        for (TypeId argument : exception.arguments) need_witnesses_in(argument);
      }
    }
  }

  void need(TypeId variable, const Binder* binder) {
    while (binder && std::ranges::count(program_[binder->variable].quantified, variable) == 0)
      binder = binder->outer;
    if (!binder)
      return program_.witnesses.contains(variable) ? need_witness(program_.witnesses[variable]) : void();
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
  std::vector<Occurrence> wanted_;                          // Types whose descriptors are built.
  std::map<std::string, std::vector<Occurrence>> waiting_;  // Those that are if a witness is needed.
  std::set<std::string> witnesses_;
  std::set<TypeId> reached_;
};

}  // namespace

std::set<std::string> find_needs(Program& program) { return NeedSearch(program).run(); }

TypeIds reachable_types(const Program& program, TypeId type, std::set<TypeId>& seen, bool enters_functions) {
  const mir::Types& types = program.mir.types;
  TypeIds found;
  for (TypeIds pending{type}; !pending.empty();) {
    TypeId part = pending.back();
    pending.pop_back();
    if (!seen.insert(part).second || (types[part].kind == mir::Type::Kind::arrow && !enters_functions))
      continue;
    found.push_back(part);
    pending.insert(pending.end(), types[part].arguments.begin(), types[part].arguments.end());
    if (types[part].kind != mir::Type::Kind::named) continue;
    for (const auto& constructor : types.declaration_of(part)->constructors) {
      for (const mir::FieldDeclaration& field : constructor.fields) pending.push_back(field.type);
    }
  }
  return found;
}

}  // namespace miser::core
