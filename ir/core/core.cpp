#include "ir/core/core.h"

#include <fmt/core.h>
#include <algorithm>

#include "support/cases.h"
#include "support/internal_error.h"

namespace miser::core {

FunctionId Program::add_function(Identity identity, Function function) {
  mir.functions[mir.functions.add({})].identity = std::move(identity);
  return functions.add(std::move(function));
}

ExternalId Program::routine(std::string_view symbol, std::string_view name) {
  auto [place, is_new] = routines.try_emplace({std::string(symbol), std::string(name)});
  if (!is_new) return place->second;
  std::optional<External> external = runtime_external(symbol);
  if (!external) internal_error(fmt::format("the runtime has no primitive `{}`", symbol));
  external->name = name;
  return place->second = mir.externals.add(std::move(*external));
}

bool Program::is_atom(ExprId id) const {
  VariableId variable = variable_of(id);
  return variable ? !variables[variable].is_mutable && !variables[variable].is_global
                  : exprs[id].as<Constant>() != nullptr;
}

ConstantId Program::constant_of(ExprId id) const {
  while (const Let* let = exprs[id].as<Let>()) id = let->body;
  if (const Use* use = exprs[id].as<Use>()) return variables[use->variable].constant;
  return exprs[id].as<Constant>() ? exprs[id].as<Constant>()->value : ConstantId();
}

bool Program::holds_borrow(TypeId type) const {
  return has_borrows && (llbc::is_borrow(type, mir.types) || llbc::is_split(type, mir.types));
}

bool Program::is_owned(TypeId type) const {
  if (!type) return false;
  const mir::Type& whole = mir.types[type];
  const mir::Declaration* declaration = mir.types.declaration_of(type);
  if (whole.kind == mir::Type::Kind::tuple || mir.types.is(type, mir::Predefined::option) ||
      mir.types.is(type, mir::Predefined::array))
    return std::ranges::any_of(whole.arguments, [&](TypeId part) { return is_owned(part); });
  return declaration ? declaration->is_owned : owned_variables.contains(type);
}

bool Program::is_restricted(TypeId type) const {
  return has_borrows && (is_owned(type) || holds_borrow(type));
}

FunctionId Program::function_bound_by(const Binding& binding) const {
  if (!binding.variable || variables[binding.variable].is_mutable) return {};
  const Lambda* lambda = exprs[binding.value].as<Lambda>();
  return lambda ? lambda->function : FunctionId();
}

std::vector<FunctionId> Program::outermost_functions() const {
  std::vector<FunctionId> outermost = top_level;
  for (const Binding& definition : definitions) outermost.push_back(function_bound_by(definition));
  outermost.insert(outermost.end(), closed.begin(), closed.end());
  return outermost;
}

void for_each_child(Program& program, ExprId id, const std::function<void(ExprId&)>& visit) {
  auto each = [&](auto&... children) { ((children ? visit(children) : void()), ...); };
  auto all = [&](Exprs& children) { std::ranges::for_each(children, std::cref(visit)); };
  auto values = [&](Bindings& bindings) {
    for (Binding& binding : bindings) each(binding.value);
  };
  match(
      program[id].node, [](Constant&) {}, [](Use&) {}, [](Descriptor&) {},
      [&](Assign& assign) { each(assign.value); },
      [&](Lambda& lambda) { each(program[lambda.function].body); },
      [&](Apply& apply) {
        all(apply.arguments);
        each(apply.function);
      },
      [&](Primitive& primitive) { all(primitive.operands); },
      [&](Let& let) {
        values(let.bindings);
        each(let.body);
      },
      [&](If& test) { each(test.condition, test.if_true, test.if_false); },
      [&](Match& match) {
        for (Match::Subject& subject : match.subjects) each(subject.value);
        for (Match::Case& one : match.cases) each(one.guard, one.body);
        each(match.failure);
      },
      [&](Switch& choice) {
        each(choice.value);
        for (Switch::Case& one : choice.cases) each(one.body);
        each(choice.otherwise);
      },
      [&](Join& join) {
        each(join.body);
        for (Join::Point& point : join.points) each(point.body);
      },
      [&](Jump& jump) { all(jump.arguments); },
      [&](Try& attempt) {
        values(attempt.bindings);
        each(attempt.body, attempt.handler);
      },
      [&](While& loop) { each(loop.condition, loop.body); },
      [&](For& loop) { each(loop.first, loop.last, loop.body); }, [&](Leave& leave) { each(leave.value); },
      [&](Address& address) { each(address.of); },
      [&](Access& access) {
        all(access.place.indexes);
        each(access.code);
      },
      [&](Take&) { for_each_place(program[id], [&](Place& place) { all(place.indexes); }); },
      [&](Guard& guard) { each(guard.condition); },
      [&](Transfer& transfer) {
        all(transfer.arguments);
        each(transfer.call);
      });
}

void for_each_body(Program& program, ExprId id, const std::function<void(ExprId&)>& visit) {
  if (Let* let = program[id].as<Let>()) return visit(let->body);
  Try* attempt = program[id].as<Try>();
  if (!attempt) return for_each_child(program, id, visit);
  visit(attempt->body);
  visit(attempt->handler);
}

void for_each_binding_or_child(Program& program, ExprId id,
                               const std::function<void(Binding&)>& visit_binding,
                               const std::function<void(ExprId&)>& visit) {
  if (Bindings* bindings = bindings_of(program[id]))
    std::ranges::for_each(*bindings, std::cref(visit_binding));
  for_each_body(program, id, visit);
}

void for_each_binder(Program& program, ExprId id, const std::function<void(VariableId&)>& visit) {
  auto all = [&](Variables& variables) { std::ranges::for_each(variables, std::cref(visit)); };
  if (Bindings* bindings = bindings_of(program[id])) {
    for (Binding& binding : *bindings) {
      if (binding.variable) visit(binding.variable);
    }
  }
  match(
      program[id].node, [&](Lambda& lambda) { all(program[lambda.function].parameters); },
      [&](Match& match) {
        for (Match::Case& one : match.cases) all(one.variables);
      },
      [&](Join& join) {
        for (Join::Point& point : join.points) all(point.parameters);
      },
      [&](Try& attempt) { visit(attempt.exception); }, [&](For& loop) { visit(loop.index); }, [](auto&) {});
}

void for_each_place(Expr& expr, const std::function<void(Place&)>& visit) {
  if (auto* access = expr.as<Access>()) visit(access->place);
  if (auto* guard = expr.as<Guard>()) std::ranges::for_each(guard->places, visit);
  if (auto* take = expr.as<Take>()) {
    for (std::optional<Place>& place : take->places) {
      if (place) visit(*place);
    }
  }
}

void for_each_child(const Pattern& pattern, const std::function<void(PatternId)>& visit) {
  match(
      pattern.node, [](const pattern::Any&) {}, [&](const pattern::Bind& bind) { visit(bind.pattern); },
      [&](const pattern::Parts& parts) {
        for (const auto& [projection, part] : parts.parts) visit(part);
      },
      [&](const pattern::Or& either) { std::ranges::for_each(either.alternatives, visit); });
}

Variables bound_variables(const Program& program, PatternId pattern) {
  Variables variables;
  std::function<void(PatternId)> collect = [&](PatternId id) {
    const auto& node = program[id].node;
    if (const auto* either = std::get_if<pattern::Or>(&node)) return collect(either->alternatives.front());
    if (const auto* bind = std::get_if<pattern::Bind>(&node)) variables.push_back(bind->variable);
    for_each_child(program[id], collect);
  };
  collect(pattern);
  return variables;
}

size_t count_expressions(const Program& program) {
  Exprs found;
  for (FunctionId function : program.outermost_functions()) found.push_back(program[function].body);
  for (size_t next = 0; next < found.size(); ++next)  // The walk hands out references, and none is written.
    for_each_child(const_cast<Program&>(program), found[next], [&](ExprId child) { found.push_back(child); });
  return found.size();
}

Bindings* bindings_of(Expr& expr) {
  if (Let* let = expr.as<Let>()) return &let->bindings;
  return expr.as<Try>() ? &expr.as<Try>()->bindings : nullptr;
}

std::vector<std::span<Binding>> groups_of(Bindings& bindings) {
  std::vector<std::span<Binding>> groups;
  for (Binding& binding : bindings) {
    if (binding.kind == Binding::Kind::and_rec) {
      groups.back() = {groups.back().data(), groups.back().size() + 1};
    } else {
      groups.emplace_back(&binding, 1);
    }
  }
  return groups;
}

std::vector<std::span<Binding>> groups_of(Expr& expr) {
  return bindings_of(expr) ? groups_of(*bindings_of(expr)) : std::vector<std::span<Binding>>();
}

void rewrite_groups(Expr& expr, const std::function<bool(const Binding&)>& is_chosen,
                    const std::function<void(std::span<Binding>, Bindings&)>& write) {
  Bindings* code = bindings_of(expr);
  if (!code || std::ranges::none_of(*code, is_chosen)) return;
  Bindings written = std::exchange(*code, {});
  for (std::span<Binding> group : groups_of(written)) {
    if (std::ranges::any_of(group, is_chosen)) {
      write(group, *code);
    } else {
      code->insert(code->end(), group.begin(), group.end());
    }
  }
}

}  // namespace miser::core
