// Module types. Each mention of one makes a new module, which `with` and `include` may then change in place.
#include "frontend/typing/checker.h"
#include "frontend/typing/modules/signature_matching.h"
#include "frontend/typing/types/variance.h"
#include "support/cases.h"
#include "support/internal_error.h"

namespace miser::typing {

Module* Checker::module_type(syntax::ModuleTypeId id, std::string path) {
  namespace written = syntax::module_type;
  store_.budget.spend(path.size());  // Each level of nesting holds several copies.
  Override here(place_, {std::move(path)});
  Span span = (*tree_)[id].span;
  return miser::match(
      (*tree_)[id].node, [&](const written::Signature& node) { return signature(node.items, span); },
      [&](const written::Named& node) {
        const ModuleType* type = find<ModuleType>(node.path);
        Module* instance = new_module(Module::Kind::declared, span);
        world_.copier.instantiate(*type, instance);
        return instance;
      },
      [&](const written::Functor& node) {
        Environment::Block block(environment_);
        Module* functor = new_module(Module::Kind::declared, span);
        Override inside(scope_, functor_parameter(node.parameter, *functor, false));
        functor->result = module_type(node.result, place_.path);
        return functor;
      },
      [&](const written::Alias&) -> Module* {
        internal_error("an alias stands outside a module's declaration");
      },
      [&](const written::With& node) {
        Module* base = module_type(node.base, place_.path);
        if (base->is_functor())
          throw type_error(span, "`with` needs a signature, but this is the type of a functor");
        for (const written::Constraint& each : node.constraints) {
          std::visit([&](const auto& constraint) { constrain(base, constraint, span); }, each);
        }
        return base;
      });
}

Module* Checker::signature(const std::vector<syntax::ItemId>& items, Span span) {
  Environment::Block block(environment_);
  Builder builder{new_module(Module::Kind::declared, span)};
  for (syntax::ItemId item : items) signature_item((*tree_)[item], builder);
  builder.module->level = declaration_level();
  return builder.module;
}

void Checker::signature_item(const syntax::Item& item, Builder& builder) {
  if (common_item(item, builder, builder.module)) return;
  if (auto* declaration = std::get_if<syntax::item::Value>(&item.node)) {
    Value* value = declare_value(declaration->name, declaration->type, item.attributes);
    value->owner = builder.module;
    return add(builder, declaration->name, value);
  }
  if (auto* inclusion = std::get_if<syntax::item::IncludeSignature>(&item.node)) {
    return include_signature(module_type(inclusion->type, place_.path), item.span, builder);
  }
  auto* declaration = std::get_if<syntax::item::ModuleDeclaration>(&item.node);
  require(declaration != nullptr, "a signature holds an item of a structure");
  if (auto* alias = std::get_if<syntax::module_type::Alias>(&(*tree_)[declaration->type].node)) {
    return add(builder, declaration->name, find_module(alias->module));
  }
  Module* module = module_type(declaration->type, place_.inside(declaration->name.text).path);
  declare(*module, declaration->name);
  module->owner = builder.module;
  add(builder, declaration->name, module);
}

void Checker::include_signature(Module* included, Span span, Builder& builder) {
  for (const Components::Entry& entry : included->components.visible()) {
    const Declaration* declaration = std::visit([](const Declaration* each) { return each; }, entry.item);
    if (declaration->owner == included) unshared(declaration)->owner = builder.module;
  }
  include(included, span, builder);
}

const ModuleType* Checker::declare_module_type(const syntax::item::ModuleType& item, Span span) {
  if (!item.type) throw Rejection(Code::unsupported, span, "abstract module types are not supported");
  auto* type = store_.make<ModuleType>();
  declare(*type, item.name);
  type->binder = store_.make(Scope{.parent = scope_});
  Override inside(scope_, type->binder);
  type->module = module_type(item.type, "");
  return type;
}

// Makes `functor` a functor, and binds its parameter. Returns the scope of its result.
Scope* Checker::functor_parameter(const syntax::FunctorParameter& parameter, Module& functor, bool is_code) {
  Scope* binder = store_.make(Scope{.parent = scope_, .is_code = is_code});
  functor.binder = binder;
  if (!parameter.type) return binder;
  Override inside(scope_, binder);
  Module* module = module_type(parameter.type, std::string(parameter.name.text) + ".");
  declare(*module, parameter.name);
  module->kind = Module::Kind::parameter;
  functor.parameter = module;
  environment_.bind(module->name, module);
  return binder;
}

// The `M.N` of `with type M.N.t = ...`.
Module* Checker::constrained_module(Module* signature, const syntax::Path& path) {
  for (const syntax::Qualifier& qualifier : path.qualifiers) {
    const Module* inner = signature->components.find<Module>(qualifier.name.text);
    if (!inner || !declares(signature, qualifier.name.text, inner)) {
      throw type_error(path.span, "the signature declares no module `{}`", qualifier.name.text);
    }
    signature = unshared(inner);
  }
  return signature;
}

void Checker::constrain(Module* signature, const syntax::module_type::TypeConstraint& constraint, Span span) {
  signature = constrained_module(signature, constraint.path);
  std::string name = to_string(constraint.path);
  const TypeConstructor* declared = signature->components.find<TypeConstructor>(constraint.path.name.text);
  if (!declared) throw type_error(span, "the signature declares no type `{}`", name);
  std::vector<Type*> parameters = declared->parameters;
  if (constraint.parameters.size() != parameters.size()) {
    throw type_error(span, "the signature's type `{}` has {}", name, counted(parameters.size(), "parameter"));
  }
  Override variables(type_variables_, parameters_of(constraint.parameters, parameters));
  Type* manifest = annotation(constraint.type);

  if (declared->manifest || declared->owner != signature) {
    std::vector<Type*> rigid = rigid_types(store_, parameters);
    if (unify(store_, store_.apply(declared, rigid), store_.substitute(manifest, parameters, rigid))) {
      throw type_error(span, "the signature already says what `{}` is", name)
          .detail(printer().declaration(*declared));
    }
  } else {
    TypeConstructor* type = unshared(declared);
    std::vector<Variance> promised = type->variances;
    type->manifest = manifest;
    check_reexport(*type, span);
    infer_variances({type}, store_.budget);
    for (size_t i = 0; i < promised.size(); ++i) {
      if (type->variances[i].positive > promised[i].positive ||
          type->variances[i].negative > promised[i].negative) {
        throw type_error(span, "this type does not have the variance that the signature gives `{}`", name);
      }
    }
  }
  if (!constraint.is_destructive) return;
  if (declared->owner == signature) unshared(declared)->is_removed = true;
  signature->components.remove(declared->name, declared);
}

void Checker::constrain(Module* signature, const syntax::module_type::ModuleConstraint& constraint,
                        Span span) {
  signature = constrained_module(signature, constraint.path);
  std::string_view name = constraint.path.name.text;
  const Module* declared = signature->components.find<Module>(name);
  if (!declared || !declares(signature, name, declared)) {
    throw type_error(span, "the signature declares no module `{}`", to_string(constraint.path));
  }
  const Module* replacement = find_module(constraint.module);
  match(replacement, declared, span,
        fmt::format("`{}` does not match the signature's `{}`", to_string(constraint.module), name));
  world_.copier.forward_types(declared, replacement);
  if (constraint.is_destructive) {
    signature->components.remove(name, declared);
  } else {
    Module* module = unshared(declared);
    module->components = {};
    world_.copier.mirror(replacement, module);
    module->same_as = nullptr;
  }
  world_.copier.forward_applications();
}

}  // namespace miser::typing
