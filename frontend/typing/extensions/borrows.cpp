#include "frontend/typing/extensions/borrows.h"

#include <algorithm>

#include "frontend/syntax/defined_names.h"
#include "frontend/typing/expressions/expressions.h"
#include "frontend/typing/extensions/places.h"
#include "frontend/typing/extensions/restricted.h"
#include "frontend/typing/types/annotations.h"

namespace miser::typing {
namespace {

bool is_owned_attribute(const syntax::Attribute& attribute) { return attribute.name.text == "owned"; }

// Whether the annotations after this parameter could mention a type or a module that it binds.
bool binds_types(const syntax::Pattern& part) {
  auto* construct = std::get_if<syntax::pattern::Construct>(&part.node);
  return construct ? !construct->existentials.empty() : holds<syntax::pattern::Unpack>(part.node);
}

// A field or a constructor is used at every type with no check, so only a plain variable may be its own.
void refuse_owned_variables(const std::vector<Type*>& own, Span span) {
  if (std::ranges::none_of(own, may_be_owned)) return;
  throw Rejection(Code::borrow_type, span,
                  "a `''a` must be a parameter of the type, not of one field or constructor")
      .hint("as in `type ''a box = Box of ''a [@@owned]`");
}

Type* annotated_type(Context& cx, syntax::PatternId id) {
  if (auto* annotated = cx.as<syntax::pattern::Annotated>(id)) return annotation(cx, annotated->type);
  auto* tuple = cx.as<syntax::pattern::Tuple>(id);
  if (!tuple) return fresh(cx);
  return cx.store.tuple(mapped(tuple->items, [&](auto item) { return annotated_type(cx, item); }));
}

}  // namespace

void notice_borrows(Context& cx, const syntax::Tree& tree) {
  auto shows_borrows = [](const syntax::Type& type) {
    const auto* variable = std::get_if<syntax::type::Variable>(&type.node);
    return variable ? variable->name.starts_with('\'') : holds<syntax::type::Borrow>(type.node);
  };
  auto borrows = [](const syntax::Expr& expr) { return holds<syntax::expr::Borrow>(expr.node); };
  cx.store.has_borrows |= std::ranges::any_of(tree.types, shows_borrows) ||
                          std::ranges::any_of(tree.exprs, borrows) ||
                          std::ranges::any_of(tree.attributes, is_owned_attribute);
}

// ---- Types ----

Type* borrow_type(Context& cx, bool is_mutable, Type* target) {
  return cx.store.apply(is_mutable ? cx.types.mutable_borrow : cx.types.shared_borrow, {target});
}

void declare_regions(Context& cx, Type* function, Span span) {
  if (std::optional<std::string> problem = name_regions(cx.store, function)) {
    throw Rejection(Code::borrow_type, span, *problem)
        .hint("say which parameters the result may borrow from, as in `(a : &'r int) (b : &int) : &'r int`");
  }
}

// The type that the annotations give a function from its parameter `first` on, if its regions matter.
Type* borrow_signature(Context& cx, const syntax::expr::Function& function, size_t first) {
  auto from = function.parameters.begin() + ptrdiff_t(first);
  auto binds_type = [&](const syntax::Parameter& parameter) {
    return !parameter.pattern || has_part(*cx.tree, parameter.pattern, binds_types);
  };
  if (!cx.store.has_borrows || from == function.parameters.end() ||
      std::any_of(from, function.parameters.end(), binds_type))
    return nullptr;
  Type* type = function.result ? annotation(cx, function.result) : fresh(cx);
  if (!function.result && cx.as<syntax::expr::FunctionCases>(function.body))
    type = cx.store.arrow({}, fresh(cx), type);
  bool returns_borrow = count_borrows(cx, type) > 0;
  HeldBorrows given;
  for (auto each = function.parameters.end(); each-- != from;) {
    Type* parameter =
        each->label.is_optional() ? instance_of(cx, cx.types.option) : annotated_type(cx, each->pattern);
    type = cx.store.arrow(each->label, parameter, type);
    given.add(cx.store, type->parts[0]);
  }
  if (!returns_borrow && !given.has_pool) return nullptr;
  declare_regions(cx, type, function.result ? cx[function.result].span : from->span);
  return type;
}

size_t count_borrows(Context& cx, Type* type) {
  return cx.store.has_borrows ? borrows_in(cx.store, type).size() : 0;
}

void note_declared(Context& cx, const void* node, size_t borrows) {
  if (borrows > 0) cx.borrow_notes.declared[node] = borrows;
}

// Left of an arrow, the value restriction spares no variable.
void keep_monomorphic_if_restricted(Context& cx, Type* type) {
  if (is_restricted(cx.store, type))
    restrict_to_covariant(cx.store, cx.store.arrow({}, type, type), cx.level);
}

// ---- Declarations ----

void declare_owned(TypeConstructor& type, const syntax::TypeDeclaration& declaration) {
  type.is_owned = type.regions.count > 0;
  for (const syntax::Attribute* attribute : type.attributes) {
    if (!is_owned_attribute(*attribute)) continue;
    type.is_owned = true;
    using enum syntax::TypeDeclaration::Kind;
    if (declaration.kind == abstract ? type.owner && !declaration.manifest : declaration.kind != extensible)
      continue;
    throw Rejection(Code::borrow_type, attribute->span,
                    "only a record, a variant, or an abstract type in a signature can be `[@@owned]`")
        .hint("wrap it: `type t = T of int [@@owned]`");
  }
}

void check_stored_types(Context& cx, const TypeConstructor& type) {
  bool is_owner = cx.store.has_borrows && is_owned(cx.store, cx.store.apply(&type, type.parameters));
  if (type.private_manifest) check_stored_type(cx, type.private_manifest, type.span, false);
  auto check_part = [&](Type* part, Span span) {
    if (type.regions.count == 0) check_stored_type(cx, part, span, is_owner);
  };
  auto check_fields = [&](const TypeConstructor& record) {
    for (const Field* field : record.fields) {
      refuse_owned_variables(field->quantified, field->span);
      if (field->quantified.empty() || type.regions.count == 0) continue;
      throw Rejection(Code::borrow_type, field->span, "a type with a region cannot have a polymorphic field")
          .hint("put that field in a record of its own");
    }
  };
  check_fields(type);
  for (const Field* field : type.fields) check_part(field->type, field->span);
  for (const Constructor* constructor : type.constructors) {
    refuse_owned_variables(constructor->variables, constructor->span);
    if (constructor->inline_record) check_fields(*constructor->inline_record);
    for (Type* argument : constructor->arguments) check_part(argument, constructor->span);
  }
}

void check_stored_type(Context& cx, Type* type, Span span, bool is_in_owner) {
  if (count_borrows(cx, type) > 0) {
    throw Rejection(Code::borrow_type, span, "a borrow can be stored only in a type with a region")
        .detail("other data is on the heap, and may outlive the frame that lent it")
        .hint("name the region, and make it a parameter: `type 'r t = { at : &'r mut int }`");
  }
  if (is_in_owner || !is_restricted(cx.store, type)) return;
  throw Rejection(Code::borrow_type, span, "`{}` is owned, so only an `[@@owned]` type can hold it",
                  printer(cx).type(type))
      .detail("any other value, an exception too, may be copied")
      .hint("write `[@@owned]` after a record or a variant; raise only the ordinary parts of an owned value");
}

void check_external(Context& cx, const Value& external) {
  for (Type* rest = resolved(external.type); is_arrow(rest); rest = resolved(rest->parts[1])) {
    if (!is_restricted(cx.store, rest->parts[0])) continue;
    throw Rejection(Code::borrow_type, external.span, "an `external` cannot take a borrow or an owned value")
        .hint("declare it on ordinary values, and give it `!r`");
  }
}

// ---- Expressions ----

Expr* check(Context& cx, const syntax::expr::Borrow& node, Span span, const Expected& expected) {
  const Expr* place = infer(cx, node.place);
  const auto* root = std::get_if<expr::Variable>(&root_of(*place).node);
  if (!root && !last_step(*place)) {
    throw Rejection(Code::borrow_type, place->span,
                    "only a place can be borrowed: `x`, `!r`, `p.field` or `a.(i)`")
        .hint("give the value a name with `let`, and borrow that");
  }
  if (root) const_cast<Value*>(root->value)->is_lent = true;
  return make(cx, expr::Borrow{place, node.is_mutable}, borrow_type(cx, node.is_mutable, place->type), span,
              expected);
}

// `!r` or `r := v`, where `r` may be a borrow. Null for any other call.
Expr* cell_access(Context& cx, const Expr* function, const syntax::expr::Apply& node, Span span) {
  std::string_view primitive = cx.store.has_borrows ? primitive_of(*function) : "";
  size_t arity = primitive == "%deref" ? 1 : primitive == "%assign" ? 2 : 0;
  if (!has_plain_arguments(node, arity)) return nullptr;

  auto as_argument = [&](Type* type) {
    return Expected{.type = type, .reason = Reason::argument, .function = function};
  };
  Expr* cell = infer(cx, node.arguments[0].value);
  if (is_borrow(cx.store, cell->type)) {
    Type* target = cx.store.expand(cell->type)->parts[0];
    if (arity == 1) return make(cx, expr::Deref{cell}, target, span);
    return make(cx, expr::Store{cell, check_argument(cx, node.arguments[1].value, as_argument(target))},
                cx.store.apply(cx.types.unit), span);
  }
  Type* arrow = cx.store.expand(function->type);
  expr::Apply call{function, {require_type(cx, cell, as_argument(arrow->parts[0]))}};
  if (arity == 2) {
    arrow = cx.store.expand(arrow->parts[1]);
    call.arguments.push_back(check_argument(cx, node.arguments[1].value, as_argument(arrow->parts[0])));
  }
  return make(cx, std::move(call), arrow->parts[1], span);
}

// A `&mut` variable `r`, where a `&` is wanted, means `& !r`. Null if the argument is not such a variable.
const Expr* shared_argument(Context& cx, syntax::ExprId id, const Expected& expected) {
  bool wants_shared = cx.store.has_borrows && is_borrow(cx.store, expected.type) &&
                      !is_mutable_borrow(cx.store, expected.type);
  if (!wants_shared || !cx.as<syntax::expr::Variable>(id)) return nullptr;
  Expr* given = infer(cx, id);
  if (is_mutable_borrow(cx.store, given->type)) {
    Type* target = cx.store.expand(given->type)->parts[0];
    given = make(cx, expr::Borrow{make(cx, expr::Deref{given}, target, given->span), false},
                 borrow_type(cx, false, target), given->span);
  }
  return require_type(cx, given, expected);
}

}  // namespace miser::typing
