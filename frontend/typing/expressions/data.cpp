// Expressions that build and take apart data: tuples, constructors, lists, arrays and records.
#include "frontend/typing/checker.h"
#include "frontend/typing/expressions/values.h"

namespace miser::typing {

using Reason = Expected::Reason;

// Unifies the outline of a type with the expected one, and then calls `build` to check the parts. If the
// outline is wrong the parts are checked all the same, so that the message can show `int * int`.
template <class Build>
Expr* Checker::shaped(Type* shape, const Expected& expected, Span span, Build build) {
  std::optional<Clash> clash = unify(store_, shape, expected.type);
  if (!clash) return make(build(), shape, span);
  Expr::Node node = expr::Break{};
  try {
    node = build();
  } catch (const Rejection&) {  // The outline's error comes first.
  }
  throw explainer().expression_mismatch(*make(std::move(node), shape, span), expected, *clash);
}

Expr* Checker::check(const syntax::expr::Tuple& node, Span span, const Expected& expected) {
  std::vector<Type*> parts = fresh_types(node.items.size());
  return shaped(store_.tuple(parts), expected, span, [&] {
    expr::Tuple tuple;
    for (size_t i = 0; i < parts.size(); ++i) tuple.items.push_back(check(node.items[i], {parts[i]}));
    return tuple;
  });
}

Expr* Checker::check(const syntax::expr::Construct& node, Span span, const Expected& expected) {
  const Constructor* constructor = choose_constructor(node.constructor, expected.type);
  ConstructorInstance instance = instance_of(*constructor);
  std::vector<syntax::ExprId> written;
  if (node.argument) {
    auto* tuple = std::get_if<syntax::expr::Tuple>(&(*tree_)[node.argument].node);
    written = tuple && instance.arguments.size() > 1 ? tuple->items : std::vector{node.argument};
  }
  if (written.size() != instance.arguments.size()) throw wrong_arity(*constructor, written.size(), span);
  return shaped(instance.result, expected, span, [&] {
    expr::Construct construct{constructor};
    for (size_t i = 0; i < written.size(); ++i) {
      Expected part{.type = instance.arguments[i], .reason = Reason::component, .name = constructor->name};
      if (constructor == types_.some) part.reason = Reason::none;
      construct.arguments.push_back(constructor->inline_record ? inline_record_argument(written[i], part)
                                                               : argument(written[i], part));
    }
    return construct;
  });
}

std::vector<const Expr*> Checker::elements(const std::vector<syntax::ExprId>& items, Type* type) {
  Expected expected{type};
  std::vector<const Expr*> typed;
  for (syntax::ExprId item : items) {
    bool is_open = resolved(type)->kind == Type::Kind::variable;
    typed.push_back(argument(item, expected));
    if (is_open) expected = {type, Reason::element, typed.back()->span};
  }
  return typed;
}

Expr* Checker::check(const syntax::expr::List& node, Span span, const Expected& expected) {
  if (node.items.empty() || choose_list_constructor("::", span, expected.type) != types_.cons) {
    return redefined_list(node, 0, span, expected);
  }
  Type* type = instance_of(types_.list);
  return shaped(type, expected, span, [&] {
    expr::List list{elements(node.items, type->parts[0])};
    list.tail = node.tail ? check(node.tail, {.type = type, .name = "::"})
                          : make(expr::Construct{types_.nil}, type, span);
    return list;
  });
}

// `[]`, or a list of a type that declares its own `::`. Each cell is a constructor like any other.
Expr* Checker::redefined_list(const syntax::expr::List& node, size_t from, Span span,
                              const Expected& expected) {
  bool is_end = from == node.items.size();
  if (is_end && node.tail) return check(node.tail, expected);
  const Constructor* constructor = choose_list_constructor(is_end ? "[]" : "::", span, expected.type);
  ConstructorInstance instance = instance_of(*constructor);
  return shaped(instance.result, expected, span, [&] {
    if (is_end) return expr::Construct{constructor};
    const Expr* head = argument(node.items[from], {instance.arguments[0]});
    return expr::Construct{constructor,
                           {head, redefined_list(node, from + 1, span, {instance.arguments[1]})}};
  });
}

Expr* Checker::check(const syntax::expr::Array& node, Span span, const Expected& expected) {
  Type* type = instance_of(types_.array);
  return shaped(type, expected, span, [&] { return expr::Array{elements(node.items, type->parts[0])}; });
}

// An expression whose fields are wanted. Only here, and under its constructor, may a variable be an inline
// record.
Expr* Checker::record_operand(syntax::ExprId id) {
  auto* named = std::get_if<syntax::expr::Variable>(&(*tree_)[id].node);
  return named ? variable(named->path, (*tree_)[id].span) : infer(id);
}

Expr* Checker::inline_record_argument(syntax::ExprId id, const Expected& expected) {
  const syntax::Expr& written = (*tree_)[id];
  if (auto* fields = std::get_if<syntax::expr::Record>(&written.node))
    return record(*fields, written.span, expected);
  if (std::holds_alternative<syntax::expr::Variable>(written.node))
    return require_type(record_operand(id), expected);
  throw type_error(written.span, "the argument of `{0}` must be written out as a record: `{0} {{ ... }}`",
                   expected.name);
}

Expr* Checker::check(const syntax::expr::Record& node, Span span, const Expected& expected) {
  Expr* expr = record(node, span, expected);
  if (const Constructor* constructor = std::get<expr::Record>(expr->node).record->inline_of) {
    throw type_error(span, "this inline record can only stand under its constructor: `{} {{ ... }}`",
                     constructor->name);
  }
  return expr;
}

Expr* Checker::record(const syntax::expr::Record& node, Span span, const Expected& expected) {
  Expr* base = node.base ? record_operand(node.base) : nullptr;
  std::vector<const syntax::Path*> labels;
  for (const syntax::expr::Field& field : node.fields) labels.push_back(&field.label);
  bool is_known = store_.expand(expected.type)->kind != Type::Kind::variable;
  std::vector<const Field*> fields =
      choose_fields(labels, is_known || !base ? expected.type : base->type, !base, span);
  const TypeConstructor* declared = fields[0]->record;
  std::vector<syntax::ExprId> written(declared->fields.size());
  for (size_t i = 0; i < fields.size(); ++i) written[fields[i]->index] = node.fields[i].value;

  Type* type = instance_of(declared);
  Expr* result = require_type(make(expr::Record{declared, base}, type, span), expected);
  std::vector<expr::FieldValue>& values = std::get<expr::Record>(result->node).fields;
  std::string missing;
  for (const Field* field : declared->fields) {
    syntax::ExprId value = written[field->index];
    values.push_back(value ? field_value(*field, type, value) : expr::FieldValue{});
    if (!value && !base) missing += fmt::format("{}`{}`", missing.empty() ? "" : ", ", field->name);
  }
  if (!missing.empty()) {
    throw type_error(span, "this `{}` has no value for {}", printer().name(declared), missing)
        .hint("a record needs all its fields; `{ r with ... }` takes the rest from `r`");
  }
  if (!base) return result;

  // The base may have other type arguments than the result, so long as the fields that are kept agree.
  Type* base_type = instance_of(declared);
  require_type(base, {base_type});
  for (const Field* field : declared->fields) {
    if (written[field->index] || declared->parameters.empty()) continue;
    if (std::optional<Clash> clash = unify(store_, field_type(*field, base_type), field_type(*field, type))) {
      throw explainer().expression_mismatch(*base, {type}, *clash);
    }
  }
  return result;
}

expr::FieldValue Checker::field_value(const Field& field, Type* record, syntax::ExprId value) {
  Type* declared = store_.substitute(field.type, field.record->parameters, record->parts);
  Expected expected{.type = declared, .reason = Reason::component, .name = field.name};
  if (field.quantified.empty()) return {argument(value, expected)};
  expr::FieldValue typed;
  {
    Override inner(level_, level_ + 1);
    typed.generalised = fresh_for(field.quantified);
    expected.type = store_.substitute(declared, field.quantified, typed.generalised);
    typed.value = argument(value, expected);
  }
  if (!is_value(*typed.value)) restrict_to_covariant(store_, expected.type, level_);
  std::vector<Type*> all;
  generalise(expected.type, level_, all);
  require_general(typed.generalised, expected.type, declared, typed.value->span);
  for (Type*& variable : typed.generalised) variable = resolved(variable);
  return typed;
}

Expr* Checker::check(const syntax::expr::GetField& node, Span span, const Expected& expected) {
  Expr* record = record_operand(node.record);
  const Field* field = choose_field(node.label, record->type);
  Type* type = instance_of(field->record);
  require_type(record, {type});
  return require_type(make(expr::GetField{record, field}, field_type(*field, type), span), expected);
}

Expr* Checker::check(const syntax::expr::SetField& node, Span span, const Expected& expected) {
  Expr* record = record_operand(node.record);
  const Field* field = choose_field(node.label, record->type);
  Type* type = instance_of(field->record);
  require_type(record, {type});
  expr::SetField assignment{record, field, field_value(*field, type, node.value)};
  if (!field->is_mutable) {
    throw type_error(span, "the field `{}` is not mutable", field->name)
        .hint(fmt::format(
            "declare it as `mutable {0} : ...`, or make a changed copy with `{{ r with {0} = ... }}`",
            field->name))
        .note(field->span, "declared here");
  }
  return require_type(make(std::move(assignment), store_.apply(types_.unit), span), expected);
}

}  // namespace miser::typing
