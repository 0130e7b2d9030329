// Functions, and the cases of `function`, `match` and `try`.
#include "frontend/typing/checker.h"
#include "frontend/typing/expressions/values.h"

namespace miser::typing {
namespace {

using Reason = Expected::Reason;

expr::Function& function_of(Expr& expr) { return std::get<expr::Function>(expr.node); }

}  // namespace

Value* Checker::temporary(Type* type, Span span) {
  auto* value = store_.make<Value>();
  declare(*value, {"_", span});
  value->type = type;
  return value;
}

Expr* Checker::check(const syntax::expr::Function& node, Span span, const Expected& expected) {
  Environment::Block block(environment_);
  Expr* function = make(expr::Function{}, expected.type, span);
  function_from(node, 0, expected.type, *function);
  // `fun (type a) -> e` has no parameter, and is just `e`.
  if (function_of(*function).parameters.empty()) {
    Expr body = *function_of(*function).body;
    *function = std::move(body);
  }
  return function;
}

Expr* Checker::check(const syntax::expr::FunctionCases& node, Span span, const Expected& expected) {
  Expr* function = make(expr::Function{}, expected.type, span);
  last_parameter(node.cases, span, expected.type, *function);
  return function;
}

// The arrow that `expected` must be, for the function's next parameter.
Type* Checker::split_arrow(Type* expected, Label label, const Expr& function) {
  Type* type = store_.expand(expected);
  if (type->kind == Type::Kind::arrow && type->label == label) return type;
  Type* parameter = label.kind == Label::Kind::optional ? instance_of(types_.option) : fresh();
  Type* arrow = store_.arrow(label, parameter, fresh());
  if (!unify(store_, arrow, type)) return arrow;

  std::string wanted = printer().type(function.type);
  size_t count = std::get<expr::Function>(function.node).parameters.size();
  if (type->kind == Type::Kind::arrow) {
    auto describe = [](Label each) {
      return each.name.empty() ? "no label" : fmt::format("the label `{}`", to_string(each));
    };
    throw type_error(function.span, "parameter {} of this function has {}, but should have {}", count + 1,
                     describe(label), describe(type->label))
        .detail(fmt::format("the type expected here is `{}`", wanted));
  }
  if (count == 0) throw type_error(function.span, "this is a function, but `{}` is expected here", wanted);
  throw type_error(function.span, "this function has too many parameters: its type should be `{}`", wanted);
}

// Checks the parameters from `index` on, and the body.
void Checker::function_from(const syntax::expr::Function& node, size_t index, Type* expected,
                            Expr& function) {
  if (Type* signature = borrow_signature(node, index)) {
    Override declared(function.type, signature);
    require_type(&function, {std::exchange(expected, signature)});
  }
  for (; index < node.parameters.size() && node.parameters[index].pattern; ++index) {
    Type* arrow = split_arrow(expected, node.parameters[index].label, function);
    function_of(function).parameters.push_back(parameter(node.parameters[index], arrow->parts[0]));
    expected = arrow->parts[1];
  }
  if (index == node.parameters.size()) return function_body(node, expected, function);

  // `(type a)` is a type like no other in the rest of the function, and an ordinary variable outside it.
  Type *rigid = nullptr, *rest = nullptr;
  {
    Override inner(level_, level_ + 1);
    rigid = store_.rigid(level_, node.parameters[index].abstract_type.text);
    rest = fresh();
    bind_local_type(node.parameters[index].abstract_type, rigid);
    function_from(node, index + 1, rest, function);
  }
  rigid->kind = Type::Kind::variable;
  Override own(function.type, rest);
  require_type(&function, {expected});
}

Parameter Checker::parameter(const syntax::Parameter& parameter, Type* type) {
  Parameter typed{.label = parameter.label, .type = type, .failure = parameter.span};
  Type* matched = parameter.default_value ? store_.expand(type)->parts[0] : type;
  PatternVariables variables;
  {
    Override inner(level_, level_ + 1);
    typed.pattern = pattern(parameter.pattern, matched, variables);
  }
  note_declared(typed.pattern, count_borrows(type));
  if (parameter.default_value) {
    Override inside(body_, {.depth = body_.depth + 1});
    typed.default_value = check(parameter.default_value, {matched});
  }
  std::vector<Type*> generalised;
  generalise_variables(variables, generalised);
  bind_variables(variables);
  return typed;
}

void Checker::function_body(const syntax::expr::Function& node, Type* expected, Expr& function) {
  Expected result{expected};
  if (node.result) result = {annotation(node.result), Reason::annotation, (*tree_)[node.result].span};
  const syntax::Expr& body = (*tree_)[node.body];
  if (auto* last = std::get_if<syntax::expr::FunctionCases>(&body.node)) {
    last_parameter(last->cases, body.span, result.type, function);
    function.attributes = attributes_of(body.attributes);
  } else {
    bool is_function = !function_of(function).parameters.empty();
    Override inside(body_, is_function ? Body{result.type, nullptr, body_.depth + 1} : body_);
    size_t borrows = count_borrows(result.type);
    function_of(function).body = node.result ? argument(node.body, result) : check(node.body, result);
    note_declared(function_of(function).body, borrows);
  }
  Expr annotated{expr::Break{}, result.type, body.span};
  if (node.result) require_type(&annotated, {expected});
}

// `function cases` is `fun x -> match x with cases`.
void Checker::last_parameter(const std::vector<syntax::Case>& written, Span span, Type* expected,
                             Expr& function) {
  Type* arrow = split_arrow(expected, {}, function);
  Type *type = arrow->parts[0], *result = arrow->parts[1];
  const Value* value = temporary(type, span);
  function_of(function).parameters.push_back(
      {.pattern = make(pattern::Variable{value}, type, span), .type = type});
  Override inside(body_, {result, nullptr, body_.depth + 1});
  note_declared(function_of(function).parameters.back().pattern, count_borrows(type));
  size_t borrows = count_borrows(result);
  expr::Match match = cases(written, type, false, {result});
  match.scrutinee = make(expr::Variable{value}, type, span);
  function_of(function).body = make(std::move(match), result, span);
  note_declared(function_of(function).body, borrows);
}

void Checker::split_alternatives(syntax::PatternId id, Type* scrutinee, std::vector<Alternative>& values,
                                 std::vector<Alternative>& exceptions) {
  const syntax::Pattern::Node& node = (*tree_)[id].node;
  if (auto* choice = std::get_if<syntax::pattern::Or>(&node)) {
    for (syntax::PatternId each : choice->alternatives)
      split_alternatives(each, scrutinee, values, exceptions);
  } else if (auto* exception = std::get_if<syntax::pattern::Exception>(&node)) {
    exceptions.emplace_back(exception->pattern, store_.apply(types_.exn));
  } else {
    values.emplace_back(id, scrutinee);
  }
}

struct Checker::CasePatterns {
  const Pattern* value = nullptr;
  const Pattern* exception = nullptr;
  PatternVariables variables;
};

Checker::CasePatterns Checker::case_patterns(syntax::PatternId id, Type* scrutinee, bool allows_exceptions) {
  Override inner(level_, level_ + 1);
  CasePatterns result;
  std::vector<Alternative> values, exceptions;
  if (allows_exceptions) split_alternatives(id, scrutinee, values, exceptions);
  if (exceptions.empty()) {
    result.value = pattern(id, scrutinee, result.variables);
    return result;
  }
  Span span = (*tree_)[id].span;
  auto join = [&](std::vector<const Pattern*> some) {
    return some.empty() ? nullptr : some.size() == 1 ? some[0] : make(pattern::Or{some}, some[0]->type, span);
  };
  auto value_count = static_cast<ptrdiff_t>(values.size());
  values.insert(values.end(), exceptions.begin(), exceptions.end());
  std::vector<const Pattern*> typed = alternatives(values, span, result.variables);
  result.value = join({typed.begin(), typed.begin() + value_count});
  result.exception = join({typed.begin() + value_count, typed.end()});
  return result;
}

expr::Match Checker::cases(const std::vector<syntax::Case>& written, Type* scrutinee, bool allows_exceptions,
                           Expected expected) {
  std::vector<CasePatterns> all;
  try {
    for (const syntax::Case& each : written)
      all.push_back(case_patterns(each.pattern, scrutinee, allows_exceptions));
  } catch (Rejection& rejection) {
    bool ends_outer_case = (*tree_)[written.back().body].span.end == case_body_.end;
    if (ends_outer_case && !all.empty() && rejection.diagnostic.code == Code::type) {
      rejection.hint(
          "an inner `match`, `try` or `function` takes all the cases after it: put it in parentheses");
    }
    throw;
  }

  expr::Match match{};
  generalise(scrutinee, level_, match.generalised);
  for (const CasePatterns& each : all) generalise_variables(each.variables, match.generalised);
  for (size_t i = 0; i < written.size(); ++i) {
    Environment::Block block(environment_);
    bind_variables(all[i].variables);
    const Expr* guard = written[i].guard ? condition(written[i].guard, "when") : nullptr;
    bool is_open = resolved(expected.type)->kind == Type::Kind::variable;
    Override inside(case_body_, (*tree_)[written[i].body].span);
    const Expr* body = check(written[i].body, expected);
    if (is_open) expected = {expected.type, Reason::branch, body->span};
    if (all[i].value) match.cases.push_back({all[i].value, guard, body});
    if (all[i].exception) match.handlers.push_back({all[i].exception, guard, body});
  }
  return match;
}

Expr* Checker::check(const syntax::expr::Match& node, Span span, const Expected& expected) {
  const Expr* scrutinee = nullptr;
  {
    Override inner(level_, level_ + 1);
    scrutinee = infer(node.scrutinee);
  }
  if (!is_value(*scrutinee)) restrict_to_covariant(store_, scrutinee->type, level_);
  keep_monomorphic_if_restricted(scrutinee->type);
  expr::Match match = cases(node.cases, scrutinee->type, true, expected);
  if (match.cases.empty())
    throw type_error(span, "this `match` has only `exception` cases").hint("use `try ... with`");
  match.scrutinee = scrutinee;
  return make(std::move(match), expected.type, span);
}

Expr* Checker::check(const syntax::expr::Try& node, Span span, const Expected& expected) {
  bool is_open = resolved(expected.type)->kind == Type::Kind::variable;
  const Expr* body = check(node.body, expected);
  Expected result = is_open ? Expected{expected.type, Reason::branch, body->span} : expected;
  return make(expr::Try{body, cases(node.cases, store_.apply(types_.exn), false, result).cases},
              expected.type, span);
}

}  // namespace miser::typing
