#include "ir/core/verify.h"

#include <fmt/core.h>

#include <unordered_map>

#include "ir/core/builder.h"
#include "ir/core/print.h"
#include "support/cases.h"

namespace miser::core {
namespace {

// The first fault unwinds as a Fault.
struct Verifier {
  struct State {
    FunctionId owner;  // None until it is bound.
    bool is_in_scope = false;
  };
  Program& program;
  Table<VariableId, State> states{program.variables.size()};
  Table<ExprId, uint8_t> is_seen{program.exprs.size()};
  Variables bound;
  FunctionId owner;
  int loop_depth = 0;
  std::unordered_map<LabelId, const Join::Point*> labels;

  void check(FunctionId id) {
    const Function& function = program[id];
    Setting inside(owner, id);
    Setting no_loops(loop_depth, 0);
    Setting no_labels(labels, {});
    Scope scope{*this};
    bind(function.parameters);
    check(function.body, function.result);
  }

  // What is bound during its life goes out of scope with it.
  struct Scope {
    Verifier& verifier;
    size_t size = verifier.bound.size();
    ~Scope() {
      for (; verifier.bound.size() > size; verifier.bound.pop_back())
        verifier.states[verifier.bound.back()].is_in_scope = false;
    }
  };

  static void demand(bool holds, std::string_view otherwise, std::string_view name = {}) {
    if (!holds) throw Fault{fmt::format(fmt::runtime(otherwise), name)};
  }

  void expect(TypeId found, TypeId wanted) const {
    const mir::Types& types = program.mir.types;
    demand(found && wanted, "an expression or a variable has no type");
    if (!types.agree(found, wanted) && !program.mir.has_equations)
      throw Fault{fmt::format("an expression has the type `{}`, where `{}` is wanted", types.to_string(found),
                              types.to_string(wanted))};
  }

  void bind(const Variables& variables) {
    for (VariableId variable : variables) {
      demand(!states[variable].owner, "the variable `{}` is bound twice", program[variable].name);
      states[variable] = {owner, true};
      bound.push_back(variable);
    }
  }

  void mention(VariableId id) const {
    const Variable& variable = program[id];
    if (variable.is_global || variable.constant) return;
    demand(states[id].is_in_scope, "the variable `{}` is not in scope", variable.name);
    demand(states[id].owner == owner || !variable.is_mutable || program.stage < Stage::captures,
           "a function captures the mutable variable `{}`", variable.name);
  }

  void check(Bindings& bindings) {
    for (std::span<Binding> group : groups_of(bindings)) {
      bool is_recursive = group.front().kind != Binding::Kind::let;
      for (const Binding& binding : group) {
        if (!is_recursive) break;
        demand(program.stage < Stage::recursion || program.function_bound_by(binding),
               "data is still recursive");
        bind({binding.variable});
      }
      for (const Binding& binding : group) {
        demand(binding.value || program[binding.variable].is_mutable, "an immutable variable has no value");
        if (binding.value)
          check(binding.value, binding.variable ? program[binding.variable].type : word_type);
        if (binding.variable && !is_recursive) bind({binding.variable});
        const Match* match = binding.value ? program[binding.value].as<Match>() : nullptr;
        if (match && match->is_binding()) bind(match->cases.front().variables);
      }
    }
  }

  void check(const Match& match, TypeId type) {
    demand(program.stage < Stage::matches, "a match is left");
    for (const Match::Subject& subject : match.subjects) check(subject.value, word_type);
    for (const Match::Case& one : match.cases) {
      if (match.subjects.size() == 1)
        expect(program[match.subjects.front().value].type, program[one.pattern].type);
      if (match.is_binding()) break;
      Scope scope{*this};
      bind(one.variables);
      if (one.guard) check(one.guard, bool_type);
      check(one.body, type);
    }
    check(match.failure, type);
  }

  void check(const Join& join, TypeId type) {
    for (const Join::Point& point : join.points) labels[point.label] = &point;
    check(join.body, type);
    for (const Join::Point& point : join.points) {
      labels.erase(point.label);
      Scope scope{*this};
      bind(point.parameters);
      check(point.body, type);
    }
  }

  void check(const Jump& jump) {
    demand(labels.contains(jump.label), "a jump's join point is not in scope");
    const Variables& parameters = labels.at(jump.label)->parameters;
    demand(parameters.size() == jump.arguments.size(), "a jump has the wrong number of arguments");
    for (size_t index = 0; index < parameters.size(); ++index)
      check(jump.arguments[index], program[parameters[index]].type);
  }

  void check_loop_body(ExprId body) {
    Setting inside(loop_depth, loop_depth + 1);
    check(body, word_type);
  }

  void check(ExprId id, TypeId wanted) {
    Expr& expr = program[id];
    expect(expr.type, wanted);
    demand(expr.as<Use>() || expr.as<Constant>() || !std::exchange(is_seen[id], 1),
           "an expression has two parents");
    Scope scope{*this};
    auto children = [&] { for_each_child(program, id, [&](ExprId child) { check(child, word_type); }); };
    // clang-format off
    match(expr.node,
        [&](const Use& use) {
          mention(use.variable);
          expect(expr.type, program[use.variable].type);
        },
        [&](const Assign& assign) {
          mention(assign.variable);
          demand(program[assign.variable].is_mutable, "the variable `{}` is not mutable", program[assign.variable].name);
          check(assign.value, program[assign.variable].type);
        },
        [&](const Lambda& lambda) {
          demand(program.stage < Stage::closures, "a function is still nested");
          check(lambda.function);
        },
        [&](const Apply& apply) {
          demand(!apply.arguments.empty(), "an application has no arguments");
          children();
        },
        [&](const Descriptor&) { demand(program.stage < Stage::descriptors, "a descriptor has not been passed"); },
        [&](Let& let) {
          check(let.bindings);
          check(let.body, expr.type);
        },
        [&](const If& test) {
          check(test.condition, bool_type);
          check(test.if_true, expr.type);
          check(test.if_false, expr.type);
        },
        [&](const Match& match) { check(match, expr.type); },
        [&](const Switch& choice) {
          for_each_child(program, id, [&](ExprId child) { check(child, child == choice.value ? word_type : expr.type); });
        },
        [&](const Join& join) { check(join, expr.type); },
        [&](const Jump& jump) { check(jump); },
        [&](Try& attempt) {
          {
            Scope guarded{*this};
            check(attempt.bindings);
            check(attempt.body, expr.type);
          }
          bind({attempt.exception});
          check(attempt.handler, expr.type);
        },
        [&](const While& loop) {
          check(loop.condition, bool_type);
          check_loop_body(loop.body);
        },
        [&](const For& loop) {
          check(loop.first, int_type);
          check(loop.last, int_type);
          bind({loop.index});
          check_loop_body(loop.body);
        },
        [&](const Leave& leave) {
          if (leave.kind == Leave::Kind::function) return check(leave.value, program[owner].result);
          demand(loop_depth > 0, "there is no loop to leave");
        },
        [&](const auto&) { children(); });
    // clang-format on
  }
};

}  // namespace

std::string verify(const Program& program) {
  Verifier verifier{const_cast<Program&>(program)};  // The walks hand out references, and none is written.
  for (FunctionId id : program.outermost_functions()) {
    try {
      verifier.check(id);
    } catch (const Fault& fault) {
      return fmt::format("in `{}`: {}\n{}", program.mir.functions[id].identity.name, fault.message,
                         to_string(list(program, id)));
    }
  }
  return {};
}

}  // namespace miser::core
