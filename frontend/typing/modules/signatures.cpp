// Module types. Each mention of one makes a new module, which `with` and `include` may then change in place.
#include "frontend/typing/modules/signature_matching.h"
#include "frontend/typing/modules/structures.h"
#include "frontend/typing/names.h"
#include "frontend/typing/recovery.h"
#include "frontend/typing/types/annotations.h"
#include "frontend/typing/types/constraints.h"
#include "frontend/typing/types/declarations.h"
#include "frontend/typing/types/variance.h"
#include "support/internal_error.h"

namespace miser::typing {
namespace {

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

// Makes `type` an abbreviation, or a private one, if its declaration allows.
void define_declared_type(Context& cx, TypeConstructor& type, Type* manifest, bool is_private, Span span) {
  const TypeConstructor declared = type;
  const std::vector<Variance>& promised = declared.variances;
  type.private_manifest = nullptr;
  (is_private ? type.private_manifest : type.manifest) = manifest;
  if (type.kind == TypeConstructor::Kind::abstract) type.is_private = is_private;
  if (is_private) tie_private_row(cx, type);
  std::vector<Type*> rigid = rigid_types(cx.store, type.parameters);
  if ((declared.private_manifest &&
       !is_privately(cx.store, cx.store.apply(&type, rigid),
                     cx.store.substitute(declared.private_manifest, type.parameters, rigid),
                     declared.is_private_row)) ||
      (is_private && type.kind != TypeConstructor::Kind::abstract)) {
    type = declared;
    throw type_error(span, "the signature already says what `{}` is", type.name)
        .detail(printer(cx).declaration(type));
  }
  check_reexport(cx, type, span);
  infer_variances({&type}, cx.store.budget);
  for (size_t i = 0; i < promised.size(); ++i) {
    if (type.variances[i].exceeds(promised[i]))
      throw type_error(span, "this type does not have the variance that the signature gives `{}`", type.name);
  }
}

void constrain(Context& cx, Module* signature, const syntax::module_type::TypeConstraint& constraint,
               Span span) {
  signature = constrained_module(signature, constraint.path);
  std::string name = to_string(constraint.path);
  const TypeConstructor* declared = signature->components.find<TypeConstructor>(constraint.path.name.text);
  if (!declared) throw type_error(span, "the signature declares no type `{}`", name);
  if (size_t arity = declared->written_parameters().size(); constraint.parameters.size() != arity)
    throw type_error(span, "the signature's type `{}` has {}", name, counted(arity, "parameter"));
  if (constraint.is_private && constraint.is_destructive)
    throw Rejection(Code::syntax, span, "a type that `:=` removes cannot be private");
  Override variables(cx.type_variables, parameters_of(constraint.parameters, declared->written_parameters()));
  read_constraints(cx, *declared, constraint.constraints);
  Type* manifest = annotation(cx, constraint.type);
  const std::vector<Type*>& parameters = declared->parameters;
  if (!are_distinct_variables(parameters))
    throw type_error(span, "this type has a constraint that the signature's `{}` lacks", name);

  if (declared->manifest || declared->owner != signature) {
    std::vector<Type*> rigid = rigid_types(cx.store, parameters);
    if (constraint.is_private ||
        unify(cx.store, cx.store.apply(declared, rigid), cx.store.substitute(manifest, parameters, rigid))) {
      throw type_error(span, "the signature already says what `{}` is", name)
          .detail(printer(cx).declaration(*declared));
    }
  } else {
    define_declared_type(cx, *unshared(declared), manifest, constraint.is_private, span);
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
  cx.copier.forward_types(declared, replacement);
  if (constraint.is_destructive) {
    signature->components.remove(name, declared);
  } else {
    Module* module = unshared(declared);
    module->components = {};
    cx.copier.mirror(replacement, module);
    module->same_as = nullptr;
  }
  cx.copier.forward_applications();
}

// Gives the type `meaning` to each module, in this one or in its module types, that has the type `abstract`.
void replace_abstract(Context& cx, Module* module, const ModuleType* abstract, const ModuleType& meaning) {
  cx.store.budget.spend(Budget::visit);
  if (module->abstract_type == abstract) {
    module->abstract_type = nullptr;
    return cx.copier.instantiate(meaning, module);
  }
  for (const Module* part : {module->parameter, module->result}) {
    if (part) replace_abstract(cx, unshared(part), abstract, meaning);
  }
  for (const auto& [name, item] : module->components.visible()) {
    if (!declares(module, name, declaration_of(item))) continue;
    if (auto* inner = as<Module>(item)) replace_abstract(cx, unshared(inner), abstract, meaning);
    if (auto* type = as<ModuleType>(item)) replace_abstract(cx, unshared(type->module), abstract, meaning);
  }
}

void constrain(Context& cx, Module* whole, const syntax::module_type::ModuleTypeConstraint& constraint,
               Span span) {
  Module* signature = constrained_module(whole, constraint.path);
  const syntax::Name& name = constraint.path.name;
  const ModuleType* declared = signature->components.find<ModuleType>(name.text);
  if (!declared)
    throw type_error(span, "the signature declares no module type `{}`", to_string(constraint.path));
  const ModuleType* meaning = declare_module_type(cx, {name, constraint.type}, nullptr);
  if (declared->owner == signature && declared->module->abstract_type == declared) {
    replace_abstract(cx, whole, declared, *meaning);
  } else {
    match_both_ways(cx.copier, meaning->module, declared->module,
                    {span, fmt::format("the signature already says what `{}` is", name.text), printer(cx)});
  }
  if (constraint.is_destructive) signature->components.remove(name.text, declared);
}

// The module is checked as the body of a functor that is never applied. As in OCaml, the types of `M` are new
// ones in `module type of M`, unless `M` is an alias, as the library's modules are.
Module* module_type_of(Context& cx, syntax::ModuleId id, Span span) {
  Scope* binder = cx.store.make(Scope{.parent = cx.scope, .is_code = true});
  const Module* module = nullptr;
  {
    Override inside(cx.scope, binder);
    Override unused(cx.items, &binder->body);
    module = check_module(cx, id, {cx.unit_path});
  }
  require_whole(module);
  auto* named = cx.as<syntax::module::Named>(id);
  Substitution substitution(cx.copier);
  if (named && cx.sources.is_users(module->span) &&
      ("." + module->path).ends_with(fmt::format(".{}.", named->path.name.text)))
    substitution.renew(module);
  Module* type = new_module(cx, Module::Kind::declared, span);
  substitution.copy(module, binder, type);
  return type;
}

}  // namespace

Module* check_module_type(Context& cx, syntax::ModuleTypeId id, std::string path) {
  namespace written = syntax::module_type;
  cx.store.budget.spend(path.size());  // Each level of nesting holds several copies.
  Override here(cx.place, {std::move(path)});
  Span span = cx[id].span;
  return match(
      cx[id].node,
      [&](const written::Signature& node) {
        Module* signature = check_items(cx, node.items, Module::Kind::declared, span);
        require_whole(signature);
        return signature;
      },
      [&](const written::Named& node) {
        const ModuleType* type = find<ModuleType>(cx, node.path);
        Module* instance = new_module(cx, Module::Kind::declared, span);
        cx.copier.instantiate(*type, instance);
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
      [&](const written::Of& node) { return module_type_of(cx, node.module, span); },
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

const ModuleType* declare_module_type(Context& cx, const syntax::item::ModuleType& item,
                                      const Module* owner) {
  auto* type = declare<ModuleType>(cx, item.name);
  type->owner = owner;
  type->binder = cx.store.make(Scope{.parent = cx.scope});
  Override inside(cx.scope, type->binder);
  Module* module = item.type ? check_module_type(cx, item.type, "")
                             : new_module(cx, Module::Kind::declared, item.name.span);
  if (!item.type) module->abstract_type = type;
  type->module = module;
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
