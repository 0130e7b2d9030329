// Variables, literals and control flow.
#include "frontend/typing/checker.h"
#include "frontend/typing/expressions/formats.h"

namespace miser::typing {

using Reason = Expected::Reason;

Expr* Checker::check(syntax::ExprId id, const Expected& expected) {
  const syntax::Expr& written = (*tree_)[id];
  current_span_ = written.span;
  Expr* expr =
      std::visit([&](const auto& node) { return check(node, written.span, expected); }, written.node);
  for (const syntax::Attribute* attribute : attributes_of(written.attributes))
    expr->attributes.push_back(attribute);
  return expr;
}

void Checker::check_capture(const Value& value, Span use) {
  if (!value.is_mutable || mutable_depths_.at(&value) == body_.depth) return;
  throw Rejection(Code::mutable_capture, use,
                  fmt::format("a function cannot use `{}`, a mutable variable from outside it", value.name))
      .hint("the variable lives on the stack, and the function could outlive it: use a `ref`, or a loop")
      .note(value.span, "declared here");
}

Expr* Checker::variable(const syntax::Path& path, Span span) {
  const Value* value = find<Value>(path);
  if (value->is_generic) throw generic_as_value(path);
  check_capture(*value, span);
  return make(expr::Variable{value}, instantiate(store_, value->type, level_), span);
}

Expr* Checker::check(const syntax::expr::Variable& node, Span span, const Expected& expected) {
  Expr* expr = variable(node.path, span);
  const TypeConstructor* type = resolved(expr->type)->constructor;
  if (type && type->inline_of) {
    throw type_error(span, "`{}` is the inline record of `{}`, which is not a value of its own",
                     node.path.name.text, type->name)
        .hint(fmt::format("use its fields, or put it back under its constructor: `{} {}`", type->name,
                          node.path.name.text));
  }
  return require_type(expr, expected);
}

Expr* Checker::format(const std::string& text, Span span) {
  ParsedFormat parsed = parse_format(text);
  if (parsed.error) {
    throw Rejection(parsed.error->is_unsupported ? Code::unsupported : Code::type, span,
                    parsed.error->message);
  }
  return make(expr::Format{text}, format_type(store_, level_, parsed.pieces), span);
}

Expr* Checker::check(const syntax::expr::Literal& node, Span span, const Expected& expected) {
  if (node.value.kind == Constant::Kind::string &&
      store_.expand(expected.type)->constructor == types_.format6) {
    return require_type(format(node.value.string, span), expected);
  }
  return require_type(make(expr::Literal{node.value}, type_of(node.value), span), expected);
}

Expr* Checker::check(const syntax::expr::Annotated& node, Span span, const Expected& expected) {
  Type* type = annotation(node.type);
  Expr* value = argument(node.value, {type, Reason::annotation, (*tree_)[node.type].span});
  value->type = type;
  Override whole(value->span, span);
  return require_type(value, expected);
}

Expr* Checker::condition(syntax::ExprId id, std::string_view keyword) {
  return check(id, {.type = store_.apply(types_.boolean), .reason = Reason::condition, .name = keyword});
}

Expr* Checker::check(const syntax::expr::If& node, Span span, const Expected& expected) {
  const Expr* test = condition(node.condition, "if");
  if (!node.else_branch) {
    Type* unit = store_.apply(types_.unit);
    return require_type(
        make(expr::If{test, check(node.then_branch, {unit, Reason::no_else}), nullptr}, unit, span),
        expected);
  }
  bool is_open = resolved(expected.type)->kind == Type::Kind::variable;
  const Expr* yes = check(node.then_branch, expected);
  const Expr* no =
      check(node.else_branch, is_open ? Expected{expected.type, Reason::branch, yes->span} : expected);
  return make(expr::If{test, yes, no}, expected.type, span);
}

// A statement may have any type: OCaml only warns if it is not `unit`.
Expr* Checker::check(const syntax::expr::Sequence& node, Span span, const Expected& expected) {
  expr::Sequence sequence;
  for (size_t i = 0; i + 1 < node.items.size(); ++i) sequence.items.push_back(infer(node.items[i]));
  sequence.items.push_back(check(node.items.back(), expected));
  return make(std::move(sequence), expected.type, span);
}

Expr* Checker::check(const syntax::expr::While& node, Span span, const Expected& expected) {
  const Expr* test = condition(node.condition, "while");
  Loop loop;
  Override inside(body_.loop, &loop);
  const Expr* body = infer(node.body);
  auto* constant = std::get_if<expr::Construct>(&test->node);
  bool never_ends = constant && constant->constructor == types_.true_value && !loop.has_break;
  return require_type(make(expr::While{test, body}, never_ends ? fresh() : store_.apply(types_.unit), span),
                      expected);
}

Expr* Checker::check(const syntax::expr::For& node, Span span, const Expected& expected) {
  Type* integer = store_.apply(types_.integer);
  const Expr* first = check(node.first, {integer, Reason::loop_bound});
  const Expr* last = check(node.last, {integer, Reason::loop_bound});
  Environment::Block block(environment_);
  Value* counter = temporary(integer, (*tree_)[node.variable].span);
  if (auto* named = std::get_if<syntax::pattern::Variable>(&(*tree_)[node.variable].node)) {
    environment_.bind(counter->name = named->name.text, counter);
  }
  Loop loop;
  Override inside(body_.loop, &loop);
  expr::For typed{counter, first, last, node.is_downward, infer(node.body)};
  return require_type(make(typed, store_.apply(types_.unit), span), expected);
}

Expr* Checker::check(const syntax::expr::Assert& node, Span span, const Expected& expected) {
  const Expr* test = condition(node.condition, "assert");
  auto* constant = std::get_if<expr::Construct>(&test->node);
  bool always_fails = constant && constant->constructor == types_.false_value;
  return require_type(make(expr::Assert{test}, always_fails ? fresh() : store_.apply(types_.unit), span),
                      expected);
}

Expr* Checker::check(const syntax::expr::Lazy& node, Span span, const Expected& expected) {
  Expr* lazy = require_type(make(expr::Lazy{}, instance_of(types_.lazy), span), expected);
  Override inside(body_, {.depth = body_.depth + 1});
  lazy->node = expr::Lazy{check(node.value, {lazy->type->parts[0]})};
  return lazy;
}

Expr* Checker::check(const syntax::expr::Assign& node, Span span, const Expected& expected) {
  const syntax::Name& name = node.variable;
  const Value* variable = find<Value>({{}, name, name.span});
  if (!variable->is_mutable) {
    const TypeConstructor* type = store_.expand(variable->type)->constructor;
    throw Rejection(Code::not_mutable, name.span, fmt::format("`{}` is not a mutable variable", name.text))
        .hint(type && type->name == "ref" ? fmt::format("it is a `ref`: write `{} := ...`", name.text)
                                          : fmt::format("declare it with `let mutable {} = ...`", name.text));
  }
  check_capture(*variable, name.span);
  const Expr* value =
      argument(node.value, {.type = variable->type, .reason = Reason::component, .name = name.text});
  return require_type(make(expr::Assign{variable, value}, store_.apply(types_.unit), span), expected);
}

Expr* Checker::check(const syntax::expr::Break&, Span span, const Expected& expected) {
  if (!body_.loop)
    throw Rejection(Code::borrow_type, span, "`[%break]` must be in the body of a loop of the same function");
  body_.loop->has_break = true;
  return make(expr::Break{}, expected.type, span);
}

Expr* Checker::check(const syntax::expr::Continue&, Span span, const Expected& expected) {
  if (!body_.loop)
    throw Rejection(Code::borrow_type, span,
                    "`[%continue]` must be in the body of a loop of the same function");
  return make(expr::Continue{}, expected.type, span);
}

Expr* Checker::check(const syntax::expr::Return& node, Span span, const Expected& expected) {
  if (!body_.result)
    throw Rejection(Code::borrow_type, span, "`[%return]` must be in the body of a function");
  return make(expr::Return{check(node.value, {body_.result})}, expected.type, span);
}

}  // namespace miser::typing
