// Expressions that build and take apart data: tuples, constructors, lists, arrays and records.
#include "frontend/typing/expressions/disambiguation.h"
#include "frontend/typing/expressions/expressions.h"
#include "frontend/typing/expressions/tags.h"

namespace miser::typing {
namespace {

Rejection private_type(const Declaration& declared, Span span, std::string_view action) {
  return type_error(span, "`{}` is private, so it cannot be {} here", declared.name, action)
      .hint("it can be matched and read; to build or change it, call a function of its module")
      .note(declared.span, "declared here");
}

// Unifies the outline of a type with the expected one, and then calls `build` to check the parts. If the
// outline is wrong the parts are checked all the same, so that the message can show `int * int`.
template <class Build>
Expr* shaped(Context& cx, Type* shape, const Expected& expected, Span span, Build build) {
  std::optional<Clash> clash = unify(cx.store, shape, expected.type);
  if (!clash) return make(cx, build(), shape, span);
  Expr::Node node = expr::Break{};
  try {
    node = build();
  } catch (const Rejection&) {  // The outline's error comes first.
  }
  throw expression_mismatch(cx, *make(cx, std::move(node), shape, span), expected, *clash);
}

std::vector<const Expr*> check_elements(Context& cx, const std::vector<syntax::ExprId>& items, Type* type) {
  Expected expected{type};
  std::vector<const Expr*> typed;
  for (syntax::ExprId item : items) {
    bool is_open = is_variable(resolved(type));
    typed.push_back(check_argument(cx, item, expected));
    if (is_open) expected = {type, Reason::element, typed.back()->span};
  }
  return typed;
}

// `[]`, or a list of a type that declares its own `::`. Each cell is a constructor like any other.
Expr* redefined_list(Context& cx, const syntax::expr::List& node, size_t from, Span span,
                     const Expected& expected) {
  bool is_end = from == node.items.size();
  if (is_end && node.tail) return check(cx, node.tail, expected);
  const Constructor* constructor = choose_list_constructor(cx, is_end ? "[]" : "::", span, expected.type);
  if (constructor->is_private) throw private_type(*constructor, span, "built");
  ConstructorInstance instance = instance_of(cx, *constructor);
  return shaped(cx, instance.result, expected, span, [&] {
    if (is_end) return expr::Construct{constructor};
    const Expr* head = check_argument(cx, node.items[from], {instance.arguments[0]});
    return expr::Construct{constructor,
                           {head, redefined_list(cx, node, from + 1, span, {instance.arguments[1]})},
                           instance.variables};
  });
}

// An expression whose fields are wanted. Only here, and under its constructor, may a variable be an inline
// record.
Expr* record_operand(Context& cx, syntax::ExprId id) {
  auto* named = cx.as<syntax::expr::Variable>(id);
  return named ? check_variable(cx, named->path, cx[id].span) : infer(cx, id);
}

expr::FieldValue field_value(Context& cx, const Field& field, Type* record, syntax::ExprId value) {
  Type* declared = cx.store.substitute(field.type, field.record->parameters, record->parts);
  Expected expected{.type = declared, .reason = Reason::component, .name = field.name};
  if (field.quantified.empty()) return {check_argument(cx, value, expected)};
  expr::FieldValue typed;
  {
    Override inner(cx.level, cx.level + 1);
    typed.generalised = fresh_types(cx, field.quantified.size());
    expected.type = cx.store.substitute(declared, field.quantified, typed.generalised);
    typed.value = check_argument(cx, value, expected);
  }
  if (!is_value(*typed.value)) restrict_to_covariant(cx.store, expected.type, cx.level);
  std::vector<Type*> all;
  generalise(cx.store, expected.type, cx.level, all);
  require_general(cx, typed.generalised, expected.type, declared, typed.value->span);
  for (Type*& variable : typed.generalised) variable = resolved(variable);
  return typed;
}

Expr* check_record(Context& cx, const syntax::expr::Record& node, Span span, const Expected& expected) {
  Expr* base = node.base ? record_operand(cx, node.base) : nullptr;
  auto labels = mapped(node.fields, [](auto& field) { return &field.label; });
  bool is_known = cx.store.expand(expected.type)->kind != Type::Kind::variable;
  std::vector<const Field*> fields =
      choose_fields(cx, labels, is_known || !base ? expected.type : base->type, !base, span);
  const TypeConstructor* declared = fields[0]->record;
  if (declared->is_private) throw private_type(*declared, span, "built");
  std::vector<syntax::ExprId> written(declared->fields.size());
  for (size_t i = 0; i < fields.size(); ++i) written[fields[i]->index] = node.fields[i].value;

  Type* type = instance_of(cx, declared);
  Expr* result = make(cx, expr::Record{declared, base}, type, span, expected);
  std::vector<expr::FieldValue>& values = std::get<expr::Record>(result->node).fields;
  std::vector<std::string_view> missing;
  for (const Field* field : declared->fields) {
    syntax::ExprId value = written[field->index];
    values.push_back(value ? field_value(cx, *field, type, value) : expr::FieldValue{});
    if (!value && !base) missing.push_back(field->name);
  }
  if (!missing.empty()) {
    throw type_error(span, "this `{}` has no value for `{}`", printer(cx).name(declared),
                     separated(missing, "`, `"))
        .hint("a record needs all its fields; `{ r with ... }` takes the rest from `r`");
  }
  if (!base) return result;

  // The base may have other type arguments than the result, so long as the fields that are kept agree.
  Type* base_type = instance_of(cx, declared);
  require_type(cx, base, {base_type});
  for (const Field* field : declared->fields) {
    if (written[field->index] || declared->parameters.empty()) continue;
    if (std::optional<Clash> clash =
            unify(cx.store, field_type(cx, *field, base_type), field_type(cx, *field, type))) {
      throw expression_mismatch(cx, *base, {type}, *clash);
    }
  }
  return result;
}

Expr* inline_record_argument(Context& cx, syntax::ExprId id, const Expected& expected) {
  if (auto* fields = cx.as<syntax::expr::Record>(id)) return check_record(cx, *fields, cx[id].span, expected);
  if (cx.as<syntax::expr::Variable>(id)) return require_type(cx, record_operand(cx, id), expected);
  throw type_error(cx[id].span, "the argument of `{0}` must be written out as a record: `{0} {{ ... }}`",
                   expected.name);
}

}  // namespace

Expr* check(Context& cx, const syntax::expr::Tuple& node, Span span, const Expected& expected) {
  std::vector<Type*> parts = fresh_types(cx, node.items.size());
  return shaped(cx, cx.store.tuple(parts), expected, span, [&] {
    expr::Tuple tuple;
    for (size_t i = 0; i < parts.size(); ++i) tuple.items.push_back(check(cx, node.items[i], {parts[i]}));
    return tuple;
  });
}

Expr* check(Context& cx, const syntax::expr::Construct& node, Span span, const Expected& expected) {
  if (is_tag(node.constructor)) {
    const syntax::Name& tag = node.constructor.name;
    Expected payload{
        .type = node.argument ? fresh(cx) : nullptr, .reason = Reason::component, .name = tag.text};
    return shaped(cx, tag_type(cx, {tag.text, bool(node.argument), true}, payload.type), expected, span, [&] {
      expr::Construct construct{cx.store.tag(tag.text, bool(node.argument))};
      if (node.argument) construct.arguments = {check_argument(cx, node.argument, payload)};
      return construct;
    });
  }
  const Constructor* constructor = choose_constructor(cx, node.constructor, expected.type);
  ConstructorInstance instance = instance_of(cx, *constructor);
  std::vector<syntax::ExprId> written;
  if (node.argument) {
    auto* tuple = cx.as<syntax::expr::Tuple>(node.argument);
    written = tuple && instance.arguments.size() > 1 ? tuple->items : std::vector{node.argument};
  }
  if (written.size() != instance.arguments.size()) throw wrong_arity(cx, *constructor, written.size(), span);
  if (constructor->is_private) throw private_type(*constructor, span, "built");
  return shaped(cx, instance.result, expected, span, [&] {
    expr::Construct construct{
        constructor, {}, constructor->layout.empty() ? std::vector<Type*>() : instance.variables};
    for (size_t i = 0; i < written.size(); ++i) {
      Expected part{.type = instance.arguments[i], .reason = Reason::component, .name = constructor->name};
      if (constructor == cx.types.some) part.reason = Reason::none;
      construct.arguments.push_back(constructor->inline_record ? inline_record_argument(cx, written[i], part)
                                                               : check_argument(cx, written[i], part));
    }
    return construct;
  });
}

Expr* check(Context& cx, const syntax::expr::List& node, Span span, const Expected& expected) {
  if (node.items.empty() || choose_list_constructor(cx, "::", span, expected.type) != cx.types.cons) {
    return redefined_list(cx, node, 0, span, expected);
  }
  Type* type = instance_of(cx, cx.types.list);
  return shaped(cx, type, expected, span, [&] {
    expr::List list{check_elements(cx, node.items, type->parts[0])};
    list.tail = node.tail ? check(cx, node.tail, {.type = type, .name = "::"})
                          : make(cx, expr::Construct{cx.types.nil}, type, span);
    return list;
  });
}

Expr* check(Context& cx, const syntax::expr::Array& node, Span span, const Expected& expected) {
  Type* type = instance_of(cx, cx.types.array);
  return shaped(cx, type, expected, span,
                [&] { return expr::Array{check_elements(cx, node.items, type->parts[0])}; });
}

Expr* check(Context& cx, const syntax::expr::Record& node, Span span, const Expected& expected) {
  Expr* expr = check_record(cx, node, span, expected);
  if (const Constructor* constructor = std::get<expr::Record>(expr->node).record->inline_of) {
    throw type_error(span, "this inline record can only stand under its constructor: `{} {{ ... }}`",
                     constructor->name);
  }
  return expr;
}

Expr* check(Context& cx, const syntax::expr::GetField& node, Span span, const Expected& expected) {
  Expr* record = record_operand(cx, node.record);
  const Field* field = choose_field(cx, node.label, record->type);
  Type* type = instance_of(cx, field->record);
  require_type(cx, record, {type});
  return make(cx, expr::GetField{record, field}, field_type(cx, *field, type), span, expected);
}

Expr* check(Context& cx, const syntax::expr::SetField& node, Span span, const Expected& expected) {
  Expr* record = record_operand(cx, node.record);
  const Field* field = choose_field(cx, node.label, record->type);
  Type* type = instance_of(cx, field->record);
  require_type(cx, record, {type});
  expr::SetField assignment{record, field, field_value(cx, *field, type, node.value)};
  if (!field->is_mutable) {
    throw type_error(span, "the field `{}` is not mutable", field->name)
        .hint("declare it as `mutable {0} : ...`, or make a changed copy with `{{ r with {0} = ... }}`",
              field->name)
        .note(field->span, "declared here");
  }
  if (field->record->is_private) throw private_type(*field->record, span, "changed");
  return make(cx, std::move(assignment), cx.store.apply(cx.types.unit), span, expected);
}

}  // namespace miser::typing
