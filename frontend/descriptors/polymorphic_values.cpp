#include "frontend/descriptors/polymorphic_values.h"

#include "frontend/copy.h"
#include "ir/core/builder.h"

namespace miser::core {
namespace {

// Rewrites one binding, or one recursive group.
class Rebuilding {
 public:
  Rebuilding(Program& program, Budget& budget, std::span<Binding> group)
      : build_(program), program_(program), budget_(budget) {
    build_.span = program[group.front().variable].span;
    whole_ = build_.add(Let{{group.begin(), group.end()}, build_.unit()}, unit_type);
  }

  void write(Bindings& code) {
    const Bindings group = bindings();
    find_steps(whole_);
    if (!noted_.empty()) add_notes(code, program_[group.front().variable].is_global);

    Bindings builders;
    for (const Binding& binding : group) {
      if (!program_[binding.variable].described.empty())
        builders.push_back({binding.variable, builder_of(binding.variable)});
    }
    if (!replacements_.empty() || builders.size() < group.size()) run_once(code);
    code.insert(code.end(), builders.begin(), builders.end());
  }

 private:
  struct Step {
    ExprId* place;
    ExprId forces;  // For a `lazy`, the statement that comes first in its thunk.
  };

  Bindings& bindings() { return program_[whole_].as<Let>()->bindings; }

  // Whether doing it again gives an equal value, if its operands do.
  bool may_repeat(const Expr& expr) const {
    auto is_immutable = [&](ShapeId shape) { return !program_.mir.shapes[shape].has_mutable_field(); };
    auto is_made_up = [&](VariableId variable) { return program_[variable].name.empty(); };
    if (const auto* make = expr.op<mir::Make>()) return is_immutable(make->shape) || is_lazy(expr);
    if (const auto* field = expr.op<mir::Field>()) return is_immutable(field->shape);
    if (const Use* use = expr.as<Use>())
      return !program_[use->variable].is_mutable || is_made_up(use->variable);
    if (const auto* assign = expr.as<Assign>()) return is_made_up(assign->variable);
    if (const auto* apply = expr.as<Apply>()) {
      const Use* callee = program_[apply->function].as<Use>();
      return (callee && callee->variable == program_.force) ||
             program_[apply->arguments.front()].as<Descriptor>();
    }
    return expr.op<mir::Coerce>() || expr.as<Constant>() || expr.as<Descriptor>() || expr.as<Let>() ||
           expr.as<If>() || expr.as<Switch>() || expr.as<Join>() || expr.as<Jump>();
  }

  bool is_lazy(const Expr& expr) const {
    return expr.op<mir::Make>() && program_.mir.shapes[expr.op<mir::Make>()->shape].description == lazy_block;
  }

  void find_steps(ExprId& id) {
    const Expr& expr = program_[id];
    if (expr.as<Lambda>() || expr.op<Raise>()) return;  // A builder is called only if nothing was raised.
    if (!may_repeat(expr))
      return expr.type == unit_type ? void(replacements_[id] = build_.unit()) : noted_.push_back({&id});
    for_each_child(program_, id, [&](ExprId& child) { find_steps(child); });

    // The steps inside a `lazy` run when it is first forced, so a rebuilt one starts by forcing the original.
    // Its cell has the original in a third word, for `Lazy.is_val`.
    Exprs* cell = is_lazy(expr) ? &program_[id].as<Primitive>()->operands : nullptr;
    if (!cell || program_.mir.constants[program_.constant_of(cell->front())].number == lazy_forced) return;
    ExprId& body = program_[program_[(*cell)[1]].as<Lambda>()->function].body;
    if (cell->size() == 2) {
      cell->push_back(build_.placeholder(word_type));
      program_[id].as<Primitive>()->op = mir::Make{build_.internal_shape(lazy_block, cell->size(), true)};
    }
    noted_.push_back({&id, build_.unit()});
    body = build_.then(noted_.back().forces, body);
    find_steps(program_[body].as<Let>()->body);
  }

  void add_notes(Bindings& code, bool is_global) {
    shape_ = build_.internal_shape("the parts of a polymorphic value", noted_.size(), true);
    notes_ = build_.temporary(word_type);
    program_[notes_].is_global = is_global;
    code.push_back(
        {notes_, build_.make(shape_, Exprs(noted_.size(), build_.placeholder(word_type)), word_type)});
    for (uint32_t index = 0; index < noted_.size(); ++index) {
      auto [place, forces] = noted_[index];
      auto note = [&, type = build_.type_of(*place)] {
        return build_.field(shape_, index, build_.use(notes_), type);
      };
      replacements_[forces ? forces : *place] = forces ? build_.force(note(), word_type) : note();
      if (!forces) continue;
      const Exprs& cell = program_[*place].as<Primitive>()->operands;
      replacements_[cell.front()] = build_.integer(lazy_copied);
      replacements_[cell.back()] = note();
    }
  }

  // In a copy, the group's data is built at just one type.
  ExprId copy_group(Copier& copier) {
    ExprId copy = copier.copy(whole_);
    for (const Binding& binding : program_[copy].as<Let>()->bindings) {
      if (!program_.function_bound_by(binding)) program_[binding.variable].described.clear();
    }
    return copy;
  }

  ExprId builder_of(VariableId variable) {
    Copier copier(program_, budget_);
    copier.replacements = replacements_;
    ExprId body = copy_group(copier);
    program_[body].as<Let>()->body = copier.copy(build_.use(variable));
    program_[body].type = program_[variable].type;
    return build_.lambda({"(instance)"}, {}, body, program_[variable].type);
  }

  // It also gives their values to the variables that need no builder.
  void run_once(Bindings& code) {
    for (uint32_t index = 0; index < noted_.size(); ++index) {
      ExprId& step = *noted_[index].place;
      VariableId result = build_.temporary(build_.type_of(step));
      step = build_.let(
          {{result, step}, {{}, build_.set_field(shape_, index, build_.use(notes_), build_.use(result))}},
          build_.use(result));
    }
    Copier copier(program_, budget_);
    const Bindings& run = program_[copy_group(copier)].as<Let>()->bindings;
    code.insert(code.end(), run.begin(), run.end());
    for (const Binding& binding : bindings()) {
      if (program_[binding.variable].described.empty())
        code.push_back({binding.variable, copier.copy(build_.use(binding.variable))});
    }
  }

  Builder build_;
  Program& program_;
  Budget& budget_;
  ExprId whole_;  // A Let of the group.
  std::vector<Step> noted_;
  std::unordered_map<ExprId, ExprId> replacements_;
  ShapeId shape_;
  VariableId notes_;
};

// Inner values go first, so that their notes are among the steps of the value around them.
void add_builders_in(ExprId id, Program& program, Budget& budget) {
  for_each_child(program, id, [&](ExprId child) { add_builders_in(child, program, budget); });
  auto needs_builder = [&](const Binding& binding) {
    return binding.variable && !program[binding.variable].described.empty() &&
           !program.function_bound_by(binding);
  };
  rewrite_groups(program[id], needs_builder, [&](std::span<Binding> group, Bindings& code) {
    budget.working_on = program[group.front().value].span;
    Rebuilding(program, budget, group).write(code);
  });
}

}  // namespace

void add_builders(Program& program, Budget& budget) {
  for (FunctionId function : program.outermost_functions())
    add_builders_in(program[function].body, program, budget);
}

}  // namespace miser::core
