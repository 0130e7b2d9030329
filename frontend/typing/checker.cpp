// A unit as a whole, and the small steps that every part of the checker takes.
#include "frontend/typing/checker.h"

namespace miser::typing {
namespace {

// An interface that declares only types is its own implementation.
const Module* implement_types(const Module* interface) {
  for (const auto& [name, item] : interface->components.visible()) {
    const Declaration* declared = std::visit([](const Declaration* each) { return each; }, item);
    if (declared->owner != interface) continue;
    auto* inner = std::get_if<const Module*>(&item);
    if (inner ? (*inner)->is_functor() : !std::holds_alternative<const TypeConstructor*>(item)) {
      throw type_error(declared->span, "`{}` needs a definition, but this interface has no .ml file", name)
          .hint("name the .ml file too: only an interface of types and module types can stand alone");
    }
    if (inner) implement_types(*inner);
    unshared(declared)->owner = nullptr;
  }
  unshared(interface)->kind = Module::Kind::definition;
  return interface;
}

}  // namespace

Checker::Checker(World& world, Unit& unit)
    : world_(world),
      store_(world.store),
      types_(world.store.predefined()),
      unit_(unit),
      unit_path_(unit.name + "."),
      tree_(&unit.implementation),
      environment_(world.store.budget),
      level_(unit.is_library ? 1 : world.top_level),
      items_(&unit.items) {
  place_ = {unit_path_, unit.is_library ? "Stdlib." + unit_path_ : unit_path_};
  environment_.open(types_.module);
  if (unit.is_library && unit.name == "Stdlib") {
    place_ = {unit_path_ = "", "Stdlib."};
  } else if (const Module* stdlib = world.library_module("Stdlib")) {
    environment_.open(stdlib);
  }
}

void Checker::check_unit() try {
  notice_borrows(unit_.implementation);
  Module* interface = nullptr;
  if (unit_.interface) {
    notice_borrows(*unit_.interface);
    Override reading(tree_, unit_.interface.get());
    interface = signature(tree_->top_level, {tree_->file});
  }
  Span start{tree_->file};
  unit_.module = tree_->is_interface ? implement_types(signature(tree_->top_level, start))
                                     : structure(tree_->top_level, start);
  if (store_.has_borrows && !unit_.is_library)
    check_borrow_rules(unit_, borrow_notes_, store_, world_.sources);
  if (interface) {
    unit_.module = seal(unit_.module, interface, start, "this file does not match its interface");
  } else {
    reject_weak_variables(*unit_.module, nullptr);
  }
  if (!unit_.is_library) world_.top_level = level_;
} catch (const TooLarge&) {
  if (unit_.is_library) throw;  // The blame goes to the user's code that named this module.
  throw Rejection(TooLarge::at(current_span_));
}

std::vector<Type*> Checker::fresh_types(size_t count) {
  std::vector<Type*> types(count);
  for (Type*& type : types) type = fresh();
  return types;
}

Type* Checker::type_of(const Constant& constant) {
  switch (constant.kind) {
    case Constant::Kind::integer: return store_.apply(types_.integer);
    case Constant::Kind::int32: return store_.apply(types_.int32);
    case Constant::Kind::int64: return store_.apply(types_.int64);
    case Constant::Kind::floating: return store_.apply(types_.floating);
    case Constant::Kind::character: return store_.apply(types_.character);
    case Constant::Kind::string: break;
  }
  return store_.apply(types_.string);
}

// A level above every variable so far. But the library is older than any of them, whenever it is read.
Level Checker::declaration_level() { return unit_.is_library && !is_in_expression_ ? 0 : ++level_; }

Expr* Checker::make(Expr::Node node, Type* type, Span span) {
  return &unit_.all_exprs.emplace_back(Expr{std::move(node), type, span});
}

Expr* Checker::require_type(Expr* expr, const Expected& expected) {
  if (std::optional<Clash> clash = unify(store_, expr->type, expected.type)) {
    throw explainer().expression_mismatch(*expr, expected, *clash);
  }
  return expr;
}

void Checker::emit(Item::Node node, Span span) {
  items_->push_back(&unit_.all_items.emplace_back(Item{std::move(node), span}));
}

void Checker::declare(Declaration& declaration, const syntax::Name& name,
                      const syntax::Attributes& attributes) {
  store_.budget.spend_bytes(place_.path.size());  // Most declarations keep a copy.
  declaration.name = name.text;
  declaration.span = name.span;
  declaration.attributes = attributes_of(attributes);
  declaration.scope = scope_;
}

Attributes Checker::attributes_of(const syntax::Attributes& ids) const {
  Attributes attributes;
  for (syntax::AttributeId id : ids) attributes.push_back(&(*tree_)[id]);
  return attributes;
}

}  // namespace miser::typing
