// Structures, functors and their applications.
#include "frontend/attributes/read.h"
#include "frontend/typing/checker.h"
#include "frontend/typing/modules/signature_matching.h"
#include "support/cases.h"
#include "support/internal_error.h"

namespace miser::typing {
namespace {

bool encloses(const Scope* outer, const Scope* inner) {
  while (inner && inner != outer) inner = inner->parent;
  return inner == outer;
}

}  // namespace

Checker::Place Checker::Place::inside(std::string_view name) const {
  std::string step = std::string(name) + ".";
  return {path + step, printed_path ? std::optional(*printed_path + step) : std::nullopt};
}

Module* Checker::new_module(Module::Kind kind, Span span) {
  auto* module = store_.make<Module>();
  module->kind = kind;
  module->span = span;
  module->scope = scope_;
  module->path = place_.path;
  module->level = declaration_level();
  return module;
}

Expr* Checker::check(const syntax::expr::LetItem& node, Span span, const Expected& expected) {
  Environment::Block block(environment_);
  Override inner(level_, level_);  // The item's declarations raise it.
  expr::LetItems let{};
  {
    Override local(is_in_expression_, true);
    Override target(items_, &let.items);
    Override nowhere(place_, {place_.path});
    Builder builder{store_.make<Module>()};
    structure_item((*tree_)[node.item], builder);
  }
  Expr* body = check(node.body, expected);
  let.body = body;
  return let.items.empty() ? body : make(std::move(let), expected.type, span);
}

const Module* Checker::module(syntax::ModuleId id, Place place) {
  // Each level of nesting holds several copies of these.
  store_.budget.spend(place.path.size() + (place.printed_path ? place.printed_path->size() : 0));
  Override here(place_, std::move(place));
  Span span = (*tree_)[id].span;
  return miser::match((*tree_)[id].node,
                      [&](const syntax::module::Named& node) { return find_module(node.path); },
                      [&](const syntax::module::Structure& node) { return structure(node.items, span); },
                      [&](const syntax::module::Functor& node) { return functor(node, span); },
                      [&](const syntax::module::Apply& node) { return application(node, span); },
                      [&](const syntax::module::Sealed& node) {
                        const Module* implementation = module(node.module, place_);
                        return seal(implementation, module_type(node.type, place_.path),
                                    (*tree_)[node.module].span, "this module does not match its signature");
                      });
}

// A new name is an alias, but not for what a functor takes or gives: then it names a copy with equal types.
const Module* Checker::module_to_bind(syntax::ModuleId id, Place place) {
  const Module* bound = module(id, place);
  const syntax::Module& written = (*tree_)[id];
  const Module* root = bound;
  while (root->owner) root = root->owner;
  if (std::holds_alternative<syntax::module::Named>(written.node) && root->kind == Module::Kind::parameter) {
    Override here(place_, std::move(place));
    Module* copy = new_module(Module::Kind::sealed, written.span);
    world_.copier.mirror(copy->implementation = bound, copy);
    give_own_identity(bound = copy);
  } else if (std::holds_alternative<syntax::module::Apply>(written.node)) {
    unshared(bound)->same_as = nullptr;
  }
  return bound;
}

const Module* Checker::structure(const std::vector<syntax::ItemId>& items, Span span) {
  Environment::Block block(environment_);
  Builder builder{new_module(Module::Kind::definition, span)};
  for (syntax::ItemId item : items) structure_item((*tree_)[item], builder);
  builder.module->level = declaration_level();
  return builder.module;
}

// A module's own type, exception or module cannot be hidden, though one that it includes can.
void Checker::reject_redeclaration(Builder& builder, const syntax::Name& name, Components::Item item) {
  if (std::holds_alternative<const Value*>(item) || !builder.declared.contains({item.index(), name.text}))
    return;
  constexpr std::string_view sorts[] = {"value", "type", "exception", "module", "module type"};
  throw type_error(name.span, "there is already {} {} called `{}` in this module",
                   item.index() == 2 ? "an" : "a", sorts[item.index()], name.text);
}

void Checker::add(Builder& builder, const syntax::Name& name, Components::Item item) {
  if (name.text == "_") return;
  reject_redeclaration(builder, name, item);
  if (!std::holds_alternative<const Value*>(item)) builder.declared.emplace(item.index(), name.text);
  builder.module->components.add(name.text, item);
  environment_.bind_component({name.text, item});
}

void Checker::include(const Module* module, Span span, Builder& builder) {
  if (module->is_functor()) throw type_error(span, "a functor cannot be included: apply it first");
  for (const Components::Entry& entry : module->components.visible()) {
    store_.budget.spend(Budget::table_entry);
    reject_redeclaration(builder, {entry.name, span}, entry.item);
    builder.module->components.add(entry.name, entry.item);
    environment_.bind_component(entry);
  }
}

// The items that structures and signatures share. `owner` is the signature, or null in a structure.
bool Checker::common_item(const syntax::Item& item, Builder& builder, const Module* owner) {
  current_span_ = item.span;
  if (auto* external = std::get_if<syntax::item::External>(&item.node)) {
    Value* value = declare_value(external->name, external->type, item.attributes);
    if (value->external_arity == 0 && !external->symbols[0].starts_with('%')) {
      throw type_error((*tree_)[external->type].span, "an `external` must be a function");
    }
    check_external(*value);
    value->symbols = external->symbols;
    value->owner = owner;
    add(builder, external->name, value);
  } else if (auto* types = std::get_if<syntax::item::Types>(&item.node)) {
    for (const TypeConstructor* type : declare_types(*types, owner))
      add(builder, {type->name, type->span}, type);
  } else if (auto* exception = std::get_if<syntax::item::Exception>(&item.node)) {
    Constructor* constructor = declare_exception(exception->declaration);
    constructor->owner = owner;
    if (!owner && !constructor->same_as) emit(item::Exception{constructor}, item.span);
    add(builder, exception->declaration.constructor.name, constructor);
  } else if (auto* named = std::get_if<syntax::item::ModuleType>(&item.node)) {
    add(builder, named->name, declare_module_type(*named, item.span));
  } else if (auto* open = std::get_if<syntax::item::Open>(&item.node)) {
    const Module* opened = module(open->module, {place_.path});
    if (opened->is_functor())
      throw type_error((*tree_)[open->module].span, "a functor cannot be opened: apply it first");
    environment_.open(opened);
  } else if (!std::holds_alternative<syntax::item::FloatingAttribute>(item.node)) {
    return method_item(item, builder, owner);
  }
  return true;
}

void Checker::structure_item(const syntax::Item& item, Builder& builder) {
  if (common_item(item, builder, nullptr)) return;
  if (auto* definition = std::get_if<syntax::item::Module>(&item.node)) {
    Place place = place_.inside(definition->name.text);
    return add(builder, definition->name, module_to_bind(definition->module, std::move(place)));
  }
  if (auto* inclusion = std::get_if<syntax::item::Include>(&item.node)) {
    return include(module_to_bind(inclusion->module, {place_.path}), (*tree_)[inclusion->module].span,
                   builder);
  }
  // A named type variable means one type throughout an item, so only the item can generalise it.
  Override variables(type_variables_, {.level = level_ + 1});
  Override outside(body_, {.depth = body_.depth + 1});
  if (auto* let = std::get_if<syntax::item::Let>(&item.node)) return define_values(*let, item.span, builder);
  auto* evaluate = std::get_if<syntax::item::Evaluate>(&item.node);
  require(evaluate != nullptr, "a structure holds an item of a signature");
  Override inner(level_, level_ + 1);
  emit(item::Evaluate{infer(evaluate->value)}, item.span);
}

void Checker::define_values(const syntax::item::Let& let, Span span, Builder& builder) {
  if (let.group.is_mutable) {
    throw type_error(span, "`let mutable` is only for local variables").hint("at the top level, use a `ref`");
  }
  PatternVariables variables;
  emit(item::Let{bind_group(let.group, false, variables)}, span);
  for (Value* value : variables.values) {
    value->path = place_.path.substr(unit_path_.size());
    add(builder, {value->name, value->span}, value);
  }
}

const Module* Checker::functor(const syntax::module::Functor& node, Span span) {
  Environment::Block block(environment_);
  Module* functor = new_module(Module::Kind::definition, span);
  Scope* binder = functor_parameter(node.parameter, *functor, true);
  Override inside(scope_, binder);
  Override body(items_, &binder->body);
  Place place = place_;
  if (place.printed_path) {
    place.printed_path->pop_back();
    *place.printed_path += fmt::format("({}).", node.parameter.type ? node.parameter.name.text : "");
  }
  functor->result = module(node.body, std::move(place));
  return functor;
}

// Whether the module, which has been checked, is written `M` or `F(M)`. Only such an application is a mirror.
bool Checker::is_path(syntax::ModuleId id, const Module* checked) const {
  const syntax::Module::Node& node = (*tree_)[id].node;
  return std::holds_alternative<syntax::module::Named>(node) ||
         (std::holds_alternative<syntax::module::Apply>(node) && checked->same_as);
}

void Checker::check_argument(const Module* functor, const Module* argument, Span span) {
  if (!functor->is_functor()) throw type_error(span, "this module is not a functor, so it takes no argument");
  if (!functor->parameter && argument) throw type_error(span, "this functor is generative: apply it to `()`");
  if (argument)
    match(argument, functor->parameter, span, "the functor's argument does not match its parameter");
}

const Module* Checker::application(const syntax::module::Apply& node, Span span) {
  ptrdiff_t functor_items = std::ssize(*items_);
  const Module* functor = module(node.functor, {place_.path});
  ptrdiff_t argument_items = std::ssize(*items_);
  const Module* argument = node.argument ? module(node.argument, {place_.path}) : nullptr;
  // The argument runs first, so those of `F (A) (B)` run from right to left.
  std::rotate(items_->begin() + functor_items, items_->begin() + argument_items, items_->end());
  if (!argument && functor->parameter) argument = structure({}, span);  // `F ()` may mean `F (struct end)`.
  check_argument(functor, argument, span);
  Module* application = new_module(Module::Kind::application, span);
  application->functor = functor;
  application->argument = argument;
  if (node.argument && is_path(node.functor, functor) && is_path(node.argument, argument)) {
    world_.copier.mirror(world_.copier.shared_application(functor, argument, place_.path), application);
  } else {
    world_.copier.apply(functor, argument, application);
  }
  emit(item::Apply{application}, span);
  return application;
}

const Module* Checker::seal(const Module* implementation, Module* signature, Span span, std::string subject) {
  match(implementation, signature, span, std::move(subject));
  signature->kind = Module::Kind::sealed;
  signature->implementation = implementation;
  return signature;
}

void Checker::match(const Module* actual, const Module* signature, Span span, std::string subject) {
  auto on_value = [&](const Value* value, const Value* declaration) { promise(value, declaration, span); };
  match_signature(world_.copier, actual, signature, {span, std::move(subject), printer(), on_value});
}

// Tells lowering what a signature's `val` says of a value. What it promises of a functor's result is promised
// in the functor's body.
void Checker::promise(const Value* value, const Value* declaration, Span span) {
  if (declaration->attributes.empty()) return;
  bool is_promised = false;  // By a signature that the functor has met already.
  for (; value && value->scope && !value->scope->is_code; value = value->copied_from) {
    is_promised |= has_attribute(value->attributes, "zero_alloc");
  }
  if (!value) {
    if (is_promised || !has_attribute(declaration->attributes, "zero_alloc")) return;
    throw Rejection(Code::unsupported, span,
                    fmt::format("the promise on `{}` cannot be checked, as this functor's body is hidden",
                                declaration->name))
        .hint("make the promise in the signature that hides it")
        .note(declaration->span, "promised here");
  }
  bool is_here = encloses(value->scope, scope_);
  Override target(items_, is_here ? items_ : &const_cast<Scope*>(value->scope)->body);
  emit(item::Promise{value, declaration}, span);
}

// Other units could use a weak variable at different types. The error is at `outermost`, if that is not null.
void Checker::reject_weak_variables(const Module& module, const Module* outermost) {
  if (!modules_without_weak_variables_.insert(&module).second) return;
  if (module.is_functor()) return reject_weak_variables(*module.result, outermost);
  for (const Components::Entry& entry : module.components.visible()) {
    if (auto* inner = std::get_if<const Module*>(&entry.item); inner && (*inner)->span.file == tree_->file) {
      reject_weak_variables(**inner, outermost ? outermost : *inner);
    }
    auto* value = std::get_if<const Value*>(&entry.item);
    if (!value || !has_weak_variable(store_, (*value)->type)) continue;
    bool is_function = store_.expand((*value)->type)->kind == Type::Kind::arrow;
    throw type_error(outermost ? outermost->span : (*value)->span, "the type of `{}` is not fully known",
                     entry.name)
        .detail(printer().value(**value))
        .detail(
            "the result of a call cannot be polymorphic, and nothing in this file says which type is meant")
        .hint(is_function
                  ? fmt::format("give it a parameter, as in `let {} x = ... x`, or an annotation", entry.name)
                  : fmt::format("add an annotation: `let {} : ... = ...`", entry.name));
  }
}

}  // namespace miser::typing
