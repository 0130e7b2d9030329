#include "frontend/typing/context.h"

#include "frontend/typing/expressions/explain.h"

namespace miser::typing {

std::vector<Type*> fresh_types(Context& cx, size_t count) {
  std::vector<Type*> types(count);
  for (Type*& type : types) type = fresh(cx);
  return types;
}

Type* instance_of(Context& cx, const TypeConstructor* type) {
  return cx.store.apply(type, fresh_types(cx, type->parameters.size()));
}

const TypeConstructor* expansion_of(Context& cx, const TypeConstructor* type) {
  return cx.store.expand(instance_of(cx, type))->constructor;
}

Type* fresh_parameter(Context& cx, Label label) {
  return label.is_optional() ? instance_of(cx, cx.types.option) : fresh(cx);
}

Type* type_of(Context& cx, const Constant& constant) {
  switch (constant.kind) {
    case Constant::Kind::integer: return cx.store.apply(cx.types.integer);
    case Constant::Kind::int32: return cx.store.apply(cx.types.int32);
    case Constant::Kind::int64: return cx.store.apply(cx.types.int64);
    case Constant::Kind::nativeint: return cx.store.apply(cx.types.nativeint);
    case Constant::Kind::floating: return cx.store.apply(cx.types.floating);
    case Constant::Kind::character: return cx.store.apply(cx.types.character);
    case Constant::Kind::string: break;
  }
  return cx.store.apply(cx.types.string);
}

// A level above every variable so far. But the library is older than any of them, whenever it is read.
Level declaration_level(Context& cx) { return cx.unit.is_library && !cx.is_in_expression ? 0 : ++cx.level; }

Expr* make(Context& cx, Expr::Node node, Type* type, Span span) {
  return &cx.unit.all_exprs.emplace_back(Expr{std::move(node), type, span});
}

Expr* make(Context& cx, Expr::Node node, Type* type, Span span, const Expected& expected) {
  return require_type(cx, make(cx, std::move(node), type, span), expected);
}

const Pattern* make(Context& cx, Pattern::Node node, Type* type, Span span) {
  return &cx.unit.all_patterns.emplace_back(Pattern{std::move(node), type, span});
}

Expr* require_type(Context& cx, Expr* expr, const Expected& expected) {
  if (std::optional<Clash> clash = unify(cx.store, expr->type, expected.type))
    throw expression_mismatch(cx, *expr, expected, *clash);
  return expr;
}

void emit(Context& cx, Item::Node node, Span span) {
  cx.items->push_back(&cx.unit.all_items.emplace_back(Item{std::move(node), span}));
}

void declare(Context& cx, Declaration& declaration, const syntax::Name& name,
             const syntax::Attributes& attributes) {
  cx.store.budget.spend_bytes(cx.place.path.size());  // Most declarations keep a copy.
  declaration.name = name.text;
  declaration.span = name.span;
  declaration.attributes = attributes_in(*cx.tree, attributes);
  declaration.scope = cx.scope;
}

Value* temporary(Context& cx, Type* type, Span span) {
  auto* value = declare<Value>(cx, {"_", span});
  value->type = type;
  return value;
}

const Pattern* binder_of(Context& cx, const Value* value) {
  return make(cx, pattern::Variable{value}, value->type, value->span);
}

const Expr* use(Context& cx, const Value* value) {
  return make(cx, expr::Variable{value}, value->type, value->span);
}

const Expr* note_discarded(Context& cx, syntax::ExprId written, bool is_statement, const Expr* typed) {
  if (!cx.unit.is_library && !cx.tree->is_interface)
    cx.unit.discarded.push_back(
        {written, typed, is_statement, cx.store.expand(typed->type)->kind == Type::Kind::rigid});
  return typed;
}

}  // namespace miser::typing
