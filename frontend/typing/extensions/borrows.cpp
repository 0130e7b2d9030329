// Infers the types of borrows. `!`, `:=` and patterns go through a borrow where its type is known by then;
// whatever can wait for whole types is in borrow_rules.cpp. A program without this syntax pays nothing.
#include <algorithm>

#include "frontend/typing/checker.h"
#include "frontend/typing/extensions/places.h"
#include "frontend/typing/extensions/restricted.h"
#include "support/cases.h"

namespace miser::typing {
namespace {

template <class Kind, class Nodes>
bool has_node(const Nodes& nodes) {
  return std::any_of(nodes.begin(), nodes.end(),
                     [](const auto& each) { return std::holds_alternative<Kind>(each.node); });
}

bool is_owned_attribute(const syntax::Attribute& attribute) { return attribute.name.text == "owned"; }

// Whether it is more than a way to name or to combine other patterns.
bool inspects_value(const syntax::Pattern& pattern) {
  namespace written = syntax::pattern;
  auto is = [&]<class... Kinds>() { return (std::holds_alternative<Kinds>(pattern.node) || ...); };
  return !is.operator()<written::Any, written::Variable, written::Or, written::Alias, written::Annotated,
                        written::Open, written::Exception>();
}

}  // namespace

void Checker::notice_borrows(const syntax::Tree& tree) {
  store_.has_borrows |= has_node<syntax::expr::Borrow>(tree.exprs) ||
                        has_node<syntax::type::Borrow>(tree.types) ||
                        std::any_of(tree.attributes.begin(), tree.attributes.end(), is_owned_attribute);
}

// ---- Types ----

Type* Checker::borrow_type(bool is_mutable, Type* target) {
  return store_.apply(is_mutable ? types_.mutable_borrow : types_.shared_borrow, {target});
}

Type* Checker::annotation(syntax::TypeId id) {
  Type* type = written_type(id);
  if (!store_.has_borrows) return type;
  borrow_notes_.annotations.emplace_back(type, (*tree_)[id].span);
  if (std::holds_alternative<syntax::type::Arrow>((*tree_)[id].node))
    declare_regions(type, (*tree_)[id].span);
  return type;
}

void Checker::declare_regions(Type* function, Span span) {
  if (std::optional<std::string> problem = name_regions(store_, function)) {
    throw Rejection(Code::borrow_type, span, *problem)
        .hint("say which parameters the result may borrow from, as in `(a : &'r int) (b : &int) : &'r int`");
  }
}

// The type that the annotations give a function from its parameter `first` on, if its result holds a borrow.
Type* Checker::borrow_signature(const syntax::expr::Function& function, size_t first) {
  auto from = function.parameters.begin() + ptrdiff_t(first);
  auto is_type = [](const syntax::Parameter& parameter) { return !parameter.pattern; };
  if (!store_.has_borrows || !function.result || from == function.parameters.end() ||
      std::any_of(from, function.parameters.end(), is_type)) {
    return nullptr;
  }
  Type* type = annotation(function.result);
  if (borrows_in(store_, type).empty()) return nullptr;
  for (auto each = function.parameters.end(); each-- != from;) {
    bool is_optional = each->label.kind == Label::Kind::optional;
    type = store_.arrow(each->label, is_optional ? instance_of(types_.option) : annotated_type(each->pattern),
                        type);
  }
  declare_regions(type, (*tree_)[function.result].span);
  return type;
}

Type* Checker::annotated_type(syntax::PatternId id) {
  const syntax::Pattern::Node& node = (*tree_)[id].node;
  if (auto* annotated = std::get_if<syntax::pattern::Annotated>(&node)) return annotation(annotated->type);
  auto* tuple = std::get_if<syntax::pattern::Tuple>(&node);
  if (!tuple) return fresh();
  std::vector<Type*> items;
  for (syntax::PatternId item : tuple->items) items.push_back(annotated_type(item));
  return store_.tuple(std::move(items));
}

size_t Checker::count_borrows(Type* type) { return store_.has_borrows ? borrows_in(store_, type).size() : 0; }

void Checker::note_declared(const void* node, size_t borrows) {
  if (borrows > 0) borrow_notes_.declared[node] = borrows;
}

// Left of an arrow, the value restriction spares no variable.
void Checker::keep_monomorphic_if_restricted(Type* type) {
  if (is_restricted(store_, type)) restrict_to_covariant(store_, store_.arrow({}, type, type), level_);
}

// ---- Declarations ----

void Checker::declare_owned(TypeConstructor& type, const syntax::TypeDeclaration& declaration) {
  for (const syntax::Attribute* attribute : type.attributes) {
    if (!is_owned_attribute(*attribute)) continue;
    type.is_owned = true;
    if (declaration.kind != syntax::TypeDeclaration::Kind::abstract || (type.owner && !declaration.manifest))
      continue;
    throw Rejection(Code::borrow_type, attribute->span,
                    "only a record, a variant, or an abstract type in a signature can be `[@@owned]`");
  }
}

void Checker::check_stored_types(const TypeConstructor& type) {
  bool is_owner = store_.has_borrows && is_owned(store_, store_.apply(&type, type.parameters));
  for (const Field* field : type.fields) check_stored_type(field->type, field->span, is_owner);
  for (const Constructor* constructor : type.constructors) {
    for (Type* argument : constructor->arguments) check_stored_type(argument, constructor->span, is_owner);
  }
}

void Checker::check_stored_type(Type* type, Span span, bool is_in_owner) {
  if (count_borrows(type) > 0) {
    throw Rejection(Code::borrow_type, span, "a borrow cannot be stored in a field or a constructor")
        .detail("data on the heap may outlive the frame that lent it");
  }
  if (is_in_owner || !is_restricted(store_, type)) return;
  throw Rejection(Code::borrow_type, span,
                  fmt::format("`{}` is owned, so only an `[@@owned]` type can hold it", printer().type(type)))
      .detail("any other value, an exception too, may be copied");
}

void Checker::check_external(const Value& external) {
  for (Type* rest = resolved(external.type); rest->kind == Type::Kind::arrow;
       rest = resolved(rest->parts[1])) {
    if (!is_restricted(store_, rest->parts[0])) continue;
    throw Rejection(Code::borrow_type, external.span, "an `external` cannot take a borrow or an owned value");
  }
}

// ---- Expressions ----

Expr* Checker::check(const syntax::expr::Borrow& node, Span span, const Expected& expected) {
  const Expr* place = infer(node.place);
  const auto* root = std::get_if<expr::Variable>(&root_of(*place).node);
  if (!root && !last_step(*place)) {
    throw Rejection(Code::borrow_type, place->span,
                    "only a place can be borrowed: `x`, `!r`, `p.field` or `a.(i)`")
        .hint("give the value a name with `let`, and borrow that");
  }
  if (root) const_cast<Value*>(root->value)->is_lent = true;
  return require_type(
      make(expr::Borrow{place, node.is_mutable}, borrow_type(node.is_mutable, place->type), span), expected);
}

// `!r` or `r := v`, where `r` may be a borrow. Null for any other call.
Expr* Checker::cell_access(const Expr* function, const syntax::expr::Apply& node, Span span) {
  auto* callee = std::get_if<expr::Variable>(&function->node);
  if (!store_.has_borrows || !callee || callee->value->symbols.empty()) return nullptr;
  const std::string& primitive = callee->value->symbols.front();
  size_t arity = primitive == "%deref" ? 1 : primitive == "%assign" ? 2 : 0;
  auto is_plain = [](const syntax::Argument& each) {
    return each.label.kind == Label::Kind::none && !each.ellipsis;
  };
  if (node.arguments.size() != arity || !std::all_of(node.arguments.begin(), node.arguments.end(), is_plain))
    return nullptr;

  auto as_argument = [&](Type* type) {
    return Expected{.type = type, .reason = Expected::Reason::argument, .function = function};
  };
  Expr* cell = infer(node.arguments[0].value);
  if (is_borrow(store_, cell->type)) {
    Type* target = store_.expand(cell->type)->parts[0];
    if (arity == 1) return make(expr::Deref{cell}, target, span);
    return make(expr::Store{cell, argument(node.arguments[1].value, as_argument(target))},
                store_.apply(types_.unit), span);
  }
  Type* arrow = store_.expand(function->type);
  expr::Apply call{function, {require_type(cell, as_argument(arrow->parts[0]))}};
  if (arity == 2) {
    arrow = store_.expand(arrow->parts[1]);
    call.arguments.push_back(argument(node.arguments[1].value, as_argument(arrow->parts[0])));
  }
  return make(std::move(call), arrow->parts[1], span);
}

// A `&mut` variable `r`, where a `&` is wanted, means `& !r`. Null if the argument is not such a variable.
const Expr* Checker::shared_argument(syntax::ExprId id, const Expected& expected) {
  bool wants_shared =
      store_.has_borrows && is_borrow(store_, expected.type) && !is_mutable_borrow(store_, expected.type);
  if (!wants_shared || !std::holds_alternative<syntax::expr::Variable>((*tree_)[id].node)) return nullptr;
  Expr* given = infer(id);
  if (is_mutable_borrow(store_, given->type)) {
    Type* target = store_.expand(given->type)->parts[0];
    given = make(expr::Borrow{make(expr::Deref{given}, target, given->span), false},
                 borrow_type(false, target), given->span);
  }
  return require_type(given, expected);
}

// ---- Patterns ----

// Under a borrow, each part is matched as a borrow of that part. So its variables are borrows, and a pattern
// that goes deeper looks through one again.
const Pattern* Checker::pattern(syntax::PatternId id, Type* expected, PatternVariables& variables) {
  if (!store_.has_borrows) return written_pattern(id, expected, variables);
  if (looking_through_) expected = store_.apply(looking_through_, {expected});
  Type* type = store_.expand(expected);
  bool looks_through = is_borrow(store_, type) && inspects_value((*tree_)[id]);
  Override inside(looking_through_, looks_through ? type->constructor : nullptr);
  return as_part(written_pattern(id, looks_through ? type->parts[0] : expected, variables));
}

const Pattern* Checker::as_part(const Pattern* pattern) {
  return looking_through_
             ? make(pattern::Deref{pattern}, store_.apply(looking_through_, {pattern->type}), pattern->span)
             : pattern;
}

// Such a pattern may have to look through a borrow, so the value's type must be known first.
bool Checker::may_look_through(syntax::PatternId id) const {
  return store_.has_borrows && inspects_value((*tree_)[id]);
}

}  // namespace miser::typing
