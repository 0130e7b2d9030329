// `let`, in all its forms.
#include <algorithm>
#include <unordered_set>

#include "frontend/typing/checker.h"
#include "frontend/typing/expressions/recursion.h"
#include "frontend/typing/expressions/values.h"
#include "support/cases.h"

namespace miser::typing {

using Reason = Expected::Reason;

struct Checker::Annotated {
  Expected expected;             // The type of the pattern and of the value.
  Scheme scheme;                 // A polymorphic annotation, if there is one.
  std::vector<Type*> instances;  // What stands for its variables in `expected`.
};

Checker::Annotated Checker::binding_type(const syntax::Binding& binding) {
  if (!binding.annotation) return {{fresh()}};
  const syntax::Type& written = (*tree_)[binding.annotation];
  Annotated annotated{.scheme = scheme(binding.annotation)};
  for (Type* variable : annotated.scheme.quantified)
    annotated.instances.push_back(store_.variable(level_, variable->name));
  Type* type = store_.substitute(annotated.scheme.body, annotated.scheme.quantified, annotated.instances);
  annotated.expected = {type, Reason::annotation, written.span};
  return annotated;
}

const Expr* Checker::binding_value(const syntax::Binding& binding, Annotated& annotated, bool is_recursive) {
  Environment::Block block(environment_);
  auto* poly =
      binding.annotation ? std::get_if<syntax::type::Poly>(&(*tree_)[binding.annotation].node) : nullptr;
  std::vector<Type*> rigid;  // For `type a b. t`
  for (size_t i = 0; poly && poly->locally_abstract && i < poly->variables.size(); ++i) {
    Type* variable = resolved(annotated.instances[i]);
    variable->kind = Type::Kind::rigid;
    bind_local_type(poly->variables[i], rigid.emplace_back(variable));
  }
  if (!is_recursive) open_bindings_.push_back(&binding);
  const Expr* value = binding.annotation ? argument(binding.value, annotated.expected)
                                         : check(binding.value, annotated.expected);
  if (!is_recursive) open_bindings_.pop_back();
  for (Type* variable : rigid) variable->kind = Type::Kind::variable;
  return value;
}

// After generalisation, the variables of a polymorphic annotation must still be different variables.
void Checker::require_general(const std::vector<Type*>& variables, Type* actual, Type* declared, Span span) {
  std::unordered_set<Type*> seen;
  for (Type* variable : variables) {
    variable = resolved(variable);
    if (variable->kind == Type::Kind::variable && variable->level == generic_level &&
        seen.insert(variable).second)
      continue;
    Printer types = printer();
    std::string wanted = types.type(declared);
    throw type_error(span, "this has type `{}`, which is less general than `{}`", types.type(actual), wanted)
        .detail("it must work for every type that the annotation quantifies over");
  }
}

bool Checker::has_constructor(syntax::PatternId id) const {
  namespace written = syntax::pattern;
  auto any = [&](const std::vector<syntax::PatternId>& all) {
    return std::any_of(all.begin(), all.end(), [&](syntax::PatternId each) { return has_constructor(each); });
  };
  return miser::match((*tree_)[id].node, [](const written::Construct&) { return true; },
                      [](const written::List&) { return true; },
                      [&](const written::Tuple& node) { return any(node.items); },
                      [&](const written::Or& node) { return any(node.alternatives); },
                      [&](const written::Alias& node) { return has_constructor(node.pattern); },
                      [](const auto&) { return false; });
}

BindingGroup Checker::bind_group(const syntax::BindingGroup& group, bool is_local,
                                 PatternVariables& variables) {
  const std::vector<syntax::Binding>& written = group.bindings;
  BindingGroup typed{.is_recursive = group.is_recursive};
  std::vector<Annotated> types;
  {
    Override inner(level_, level_ + 1);
    Environment::Block block(environment_);
    // OCaml reads a local `let C x = e` as a `match`, so there the value's type chooses the constructor.
    bool is_match =
        is_local && !group.is_recursive && written.size() == 1 && has_constructor(written[0].pattern);
    for (const syntax::Binding& binding : written) {
      Annotated& type = types.emplace_back(binding_type(binding));
      bool is_value_first = is_match || (!group.is_recursive && may_look_through(binding.pattern));
      const Expr* value = is_value_first ? binding_value(binding, type, false) : nullptr;
      const Pattern* bound = pattern(binding.pattern, type.expected.type, variables);
      bool is_annotated = binding.annotation || bound->span != (*tree_)[binding.pattern].span;
      typed.bindings.push_back({bound, value, binding.span, attributes_of(binding.attributes), is_annotated});
      if (group.is_recursive) start_recursion(binding, *bound, type, variables);
    }
    if (group.is_recursive) bind_variables(variables);
    for (size_t i = 0; i < written.size(); ++i) {
      const Expr*& value = typed.bindings[i].value;
      if (!value) value = binding_value(written[i], types[i], group.is_recursive);
    }
  }
  generalise_group(typed, types, variables);
  if (group.is_recursive) check_recursion(typed, store_);
  return typed;
}

// Gives the last of `variables` the type that it has inside its own `let rec`.
void Checker::start_recursion(const syntax::Binding& binding, const Pattern& bound,
                              const Annotated& annotated, PatternVariables& variables) {
  if (!std::holds_alternative<pattern::Variable>(bound.node)) {
    throw type_error(bound.span, "`let rec` can only bind a variable");
  }
  if (!annotated.instances.empty()) {
    variables.values.back()->type = annotated.scheme.body;  // So that it can call itself at other types.
  } else if (!binding.annotation &&
             std::holds_alternative<syntax::pattern::Variable>((*tree_)[binding.pattern].node)) {
    unify(store_, bound.type, approximate(binding.value));
  }
}

// The bindings may share type variables, so all are restricted before any is generalised.
void Checker::generalise_group(BindingGroup& group, const std::vector<Annotated>& types,
                               PatternVariables& variables) {
  for (const Binding& binding : group.bindings) {
    if (!is_value(*binding.value)) restrict_to_covariant(store_, binding.pattern->type, level_);
    keep_monomorphic_if_restricted(binding.pattern->type);
  }
  for (size_t i = 0; i < types.size(); ++i) {
    Type* type = types[i].expected.type;
    generalise(type, level_, group.generalised);
    // A variable that the type does not mention is as general as can be.
    for (Type* variable : types[i].instances) generalise(variable, level_, group.generalised);
    require_general(types[i].instances, type, types[i].scheme.body, group.bindings[i].value->span);
    if (group.is_recursive) variables.values[i]->type = type;
  }
  generalise_variables(variables, group.generalised);
}

BindingGroup Checker::bind_mutable(const syntax::Binding& binding) {
  Annotated type = binding_type(binding);
  if (!type.instances.empty())
    throw type_error(type.expected.origin, "a mutable variable cannot be polymorphic");
  PatternVariables variables;
  const Pattern* bound = pattern(binding.pattern, type.expected.type, variables);
  const Expr* value = binding_value(binding, type, false);
  for (Value* variable : variables.values) {
    variable->is_mutable = true;
    mutable_depths_[variable] = body_.depth;
  }
  bind_variables(variables);
  return {.bindings = {{bound, value, binding.span, attributes_of(binding.attributes)}}};
}

Expr* Checker::check(const syntax::expr::Let& node, Span span, const Expected& expected) {
  Environment::Block block(environment_);
  expr::Let let{};
  for (const syntax::BindingGroup& group : node.groups) {
    PatternVariables variables;
    let.groups.push_back(group.is_mutable ? bind_mutable(group.bindings[0])
                                          : bind_group(group, true, variables));
    bind_variables(variables);
  }
  let.body = check(node.body, expected);
  return make(std::move(let), expected.type, span);
}

//     let* p = a and* q = b in body
//     =>  let x = a in let y = b in ( let* ) (( and* ) x y) (fun (p, q) -> body)
Expr* Checker::check(const syntax::expr::LetOperator& node, Span span, const Expected& expected) {
  auto call_of = [&](const syntax::Name& op, Type* first, Type* second, Type* result) {
    Expr* function = variable({{}, op, op.span}, op.span);
    return require_type(function, {store_.arrow({}, first, store_.arrow({}, second, result))});
  };
  Type *operand = fresh(), *parameter = fresh(), *result = fresh();
  Type* whole = fresh();
  const Expr* let_operator = call_of(node.steps[0].op, operand, store_.arrow({}, parameter, result), whole);

  // The operands nest to the left, so their types are found from the last `and` back.
  size_t count = node.steps.size();
  std::vector<const Expr*> operators(count, let_operator);
  std::vector<Type*> operand_types(count), pair_types(count, operand);
  for (size_t i = count; i-- > 1;) {
    operators[i] =
        call_of(node.steps[i].op, pair_types[i - 1] = fresh(), operand_types[i] = fresh(), pair_types[i]);
  }
  operand_types[0] = pair_types[0];

  expr::Let let{};
  const Expr* operands = nullptr;
  for (size_t i = 0; i < count; ++i) {
    const syntax::Binding& binding = node.steps[i].binding;
    const Expr* value = check(
        binding.value, {.type = operand_types[i], .reason = Reason::argument, .function = operators[i]});
    if (count > 1) {
      const Value* saved = temporary(value->type, binding.span);
      let.groups.push_back(
          {.bindings = {{make(pattern::Variable{saved}, value->type, binding.span), value, binding.span}}});
      value = make(expr::Variable{saved}, value->type, binding.span);
    }
    operands = i == 0 ? value : make(expr::Apply{operators[i], {operands, value}}, pair_types[i], span);
  }

  const Expr* continuation = operator_continuation(node, parameter, result, span);
  Expr* call = make(expr::Apply{let_operator, {operands, continuation}}, whole, span);
  let.body = require_type(call, expected);
  return count == 1 ? call : make(std::move(let), whole, span);
}

// The `fun (p, q) -> body` above.
const Expr* Checker::operator_continuation(const syntax::expr::LetOperator& node, Type* parameter,
                                           Type* result, Span span) {
  size_t count = node.steps.size();
  std::vector<Type*> item_types(count), nested_types(count, parameter);
  for (size_t i = count; i-- > 1;) {
    Type* pair = store_.tuple({nested_types[i - 1] = fresh(), item_types[i] = fresh()});
    require_pattern_type(node.steps[i].binding.span, pair, nested_types[i]);
  }
  item_types[0] = nested_types[0];
  Environment::Block block(environment_);
  PatternVariables variables;
  const Pattern* bound = nullptr;
  for (size_t i = 0; i < count; ++i) {
    const syntax::Binding& binding = node.steps[i].binding;
    if (binding.annotation)
      require_pattern_type((*tree_)[binding.pattern].span, annotation(binding.annotation), item_types[i]);
    const Pattern* item = pattern(binding.pattern, item_types[i], variables);
    bound =
        i == 0 ? item : make(pattern::Tuple{{bound, item}}, nested_types[i], cover(bound->span, item->span));
  }
  bind_variables(variables);
  Override inside(body_, {result, nullptr, body_.depth + 1});
  Span failure = (*tree_)[node.body].span;  // As OCaml has it.
  expr::Function function{{{.pattern = bound, .type = parameter, .failure = failure}},
                          check(node.body, {result})};
  return make(std::move(function), store_.arrow({}, parameter, result), span);
}

}  // namespace miser::typing
