// Module types. Each mention of one makes a new module, which `with` and `include` may then change in place.
#include "frontend/typing/modules/signature_matching.h"
#include "frontend/typing/modules/structures.h"
#include "frontend/typing/names.h"
#include "frontend/typing/types/annotations.h"
#include "frontend/typing/types/declarations.h"
#include "frontend/typing/types/variance.h"
#include "support/cases.h"
#include "support/internal_error.h"

namespace miser::typing {
namespace {

void include_signature(Context& cx, Module* included, Span span, ModuleBuilder& builder) {
  for (const Components::Entry& entry : included->components.visible()) {
    const Declaration* declaration = std::visit([](const Declaration* each) { return each; }, entry.item);
    if (declaration->owner == included) unshared(declaration)->owner = builder.module;
  }
  include_module(cx, included, span, builder);
}

void signature_item(Context& cx, const syntax::Item& item, ModuleBuilder& builder) {
  if (common_item(cx, item, builder, builder.module)) return;
  if (auto* declaration = std::get_if<syntax::item::Value>(&item.node)) {
    Value* value = declare_value(cx, declaration->name, declaration->type, item.attributes);
    value->owner = builder.module;
    return add_component(cx, builder, declaration->name, value);
  }
  if (auto* inclusion = std::get_if<syntax::item::IncludeSignature>(&item.node)) {
    return include_signature(cx, check_module_type(cx, inclusion->type, cx.place.path), item.span, builder);
  }
  auto* declaration = std::get_if<syntax::item::ModuleDeclaration>(&item.node);
  require(declaration != nullptr, "a signature holds an item of a structure");
  if (auto* alias = cx.as<syntax::module_type::Alias>(declaration->type)) {
    return add_component(cx, builder, declaration->name, find_module(cx, alias->module));
  }
  Module* module = check_module_type(cx, declaration->type, cx.place.inside(declaration->name.text).path);
  declare(cx, *module, declaration->name);
  module->owner = builder.module;
  add_component(cx, builder, declaration->name, module);
}

// The `M.N` of `with type M.N.t = ...`.
Module* constrained_module(Module* signature, const syntax::Path& path) {
  for (const syntax::Qualifier& qualifier : path.qualifiers) {
    const Module* inner = signature->components.find<Module>(qualifier.name.text);
    if (!inner || !declares(signature, qualifier.name.text, inner)) {
      throw type_error(path.span, "the signature declares no module `{}`", qualifier.name.text);
    }
    signature = unshared(inner);
  }
  return signature;
}

void constrain(Context& cx, Module* signature, const syntax::module_type::TypeConstraint& constraint,
               Span span) {
  signature = constrained_module(signature, constraint.path);
  std::string name = to_string(constraint.path);
  const TypeConstructor* declared = signature->components.find<TypeConstructor>(constraint.path.name.text);
  if (!declared) throw type_error(span, "the signature declares no type `{}`", name);
  std::vector<Type*> parameters = declared->parameters;
  if (constraint.parameters.size() != parameters.size()) {
    throw type_error(span, "the signature's type `{}` has {}", name, counted(parameters.size(), "parameter"));
  }
  Override variables(cx.type_variables, parameters_of(constraint.parameters, parameters));
  Type* manifest = annotation(cx, constraint.type);

  if (declared->manifest || declared->owner != signature) {
    std::vector<Type*> rigid = rigid_types(cx.store, parameters);
    if (unify(cx.store, cx.store.apply(declared, rigid), cx.store.substitute(manifest, parameters, rigid))) {
      throw type_error(span, "the signature already says what `{}` is", name)
          .detail(printer(cx).declaration(*declared));
    }
  } else {
    TypeConstructor* type = unshared(declared);
    std::vector<Variance> promised = type->variances;
    type->manifest = manifest;
    check_reexport(cx, *type, span);
    infer_variances({type}, cx.store.budget);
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

void constrain(Context& cx, Module* signature, const syntax::module_type::ModuleConstraint& constraint,
               Span span) {
  signature = constrained_module(signature, constraint.path);
  std::string_view name = constraint.path.name.text;
  const Module* declared = signature->components.find<Module>(name);
  if (!declared || !declares(signature, name, declared)) {
    throw type_error(span, "the signature declares no module `{}`", to_string(constraint.path));
  }
  const Module* replacement = find_module(cx, constraint.module);
  match_module(cx, replacement, declared, span,
               fmt::format("`{}` does not match the signature's `{}`", to_string(constraint.module), name));
  cx.world.copier.forward_types(declared, replacement);
  if (constraint.is_destructive) {
    signature->components.remove(name, declared);
  } else {
    Module* module = unshared(declared);
    module->components = {};
    cx.world.copier.mirror(replacement, module);
    module->same_as = nullptr;
  }
  cx.world.copier.forward_applications();
}

}  // namespace

Module* check_module_type(Context& cx, syntax::ModuleTypeId id, std::string path) {
  namespace written = syntax::module_type;
  cx.store.budget.spend(path.size());  // Each level of nesting holds several copies.
  Override here(cx.place, {std::move(path)});
  Span span = cx[id].span;
  return match(
      cx[id].node, [&](const written::Signature& node) { return check_signature(cx, node.items, span); },
      [&](const written::Named& node) {
        const ModuleType* type = find<ModuleType>(cx, node.path);
        Module* instance = new_module(cx, Module::Kind::declared, span);
        cx.world.copier.instantiate(*type, instance);
        return instance;
      },
      [&](const written::Functor& node) {
        Environment::Block block(cx.environment);
        Module* functor = new_module(cx, Module::Kind::declared, span);
        Override inside(cx.scope, functor_parameter(cx, node.parameter, *functor, false));
        functor->result = check_module_type(cx, node.result, cx.place.path);
        return functor;
      },
      [&](const written::Alias&) -> Module* {
        internal_error("an alias stands outside a module's declaration");
      },
      [&](const written::With& node) {
        Module* base = check_module_type(cx, node.base, cx.place.path);
        if (base->is_functor())
          throw type_error(span, "`with` needs a signature, but this is the type of a functor");
        for (const written::Constraint& each : node.constraints) {
          std::visit([&](const auto& constraint) { constrain(cx, base, constraint, span); }, each);
        }
        return base;
      });
}

Module* check_signature(Context& cx, const std::vector<syntax::ItemId>& items, Span span) {
  Environment::Block block(cx.environment);
  ModuleBuilder builder{new_module(cx, Module::Kind::declared, span)};
  for (syntax::ItemId item : items) signature_item(cx, cx[item], builder);
  builder.module->level = declaration_level(cx);
  return builder.module;
}

const ModuleType* declare_module_type(Context& cx, const syntax::item::ModuleType& item, Span span) {
  if (!item.type) throw Rejection(Code::unsupported, span, "abstract module types are not supported");
  auto* type = cx.store.make<ModuleType>();
  declare(cx, *type, item.name);
  type->binder = cx.store.make(Scope{.parent = cx.scope});
  Override inside(cx.scope, type->binder);
  type->module = check_module_type(cx, item.type, "");
  return type;
}

// Makes `functor` a functor, and binds its parameter. Returns the scope of its result.
Scope* functor_parameter(Context& cx, const syntax::FunctorParameter& parameter, Module& functor,
                         bool is_code) {
  Scope* binder = cx.store.make(Scope{.parent = cx.scope, .is_code = is_code});
  functor.binder = binder;
  if (!parameter.type) return binder;
  Override inside(cx.scope, binder);
  Module* module = check_module_type(cx, parameter.type, std::string(parameter.name.text) + ".");
  declare(cx, *module, parameter.name);
  module->kind = Module::Kind::parameter;
  functor.parameter = module;
  cx.environment.bind(module->name, module);
  return binder;
}

}  // namespace miser::typing
