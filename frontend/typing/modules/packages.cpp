#include "frontend/typing/modules/packages.h"

#include "frontend/typing/expressions/expressions.h"
#include "frontend/typing/modules/signature_matching.h"
#include "frontend/typing/modules/structures.h"
#include "frontend/typing/names.h"
#include "frontend/typing/types/annotations.h"
#include "frontend/typing/types/rows.h"

namespace miser::typing {
namespace {

using Parts = std::vector<PackagePart>;

bool is_own_abstract_type(const TypeConstructor* type, const Module* module) {
  return type && type->owner == module && type->kind == TypeConstructor::Kind::abstract && !type->manifest &&
         !type->private_manifest;
}

// The `M.t` of `with type M.t = ...`. Null unless the signature declares it, with no definition.
const TypeConstructor* constrained_type(const Module* signature, std::string_view path) {
  for (size_t dot; signature && (dot = path.find('.')) != std::string_view::npos; path.remove_prefix(dot + 1))
    signature = signature->components.find<Module>(path.substr(0, dot));
  const TypeConstructor* type = signature ? signature->components.find<TypeConstructor>(path) : nullptr;
  return is_own_abstract_type(type, signature) && type->parameters.empty() ? type : nullptr;
}

// A value's variables, in an order that abbreviations do not change.
std::vector<Type*> variables_in_order(TypeStore& store, Type* whole) {
  Unfolding unfold(store);
  std::vector<Type*> variables;
  std::set<Type*> seen;
  for (std::vector<Type*> pending{whole}; !pending.empty();) {
    Type* type = unfold(pending.back());
    pending.pop_back();
    store.budget.spend(Budget::visit);
    if (type->level != generic_level || !seen.insert(type).second) continue;
    if (type->kind == Type::Kind::variable) variables.push_back(type);
    pending.insert(pending.end(), type->parts.rbegin(), type->parts.rend());
  }
  return variables;
}

// A functor is listed as itself.
Parts parts_of(Context& cx, const Module* module, Span span) {
  if (!module) return {};
  if (module->abstract_type) {
    throw Rejection(Code::unsupported, span,
                    fmt::format("packing or unpacking a module of the abstract type `{}` is not supported",
                                module->abstract_type->name));
  }
  if (module->is_functor()) return {{module}};
  Parts parts;
  std::map<std::string_view, const TypeConstructor*> abstract_types;
  for (const auto& [name, item] : module->components.visible()) {
    auto* value = std::get_if<const Value*>(&item);
    auto* type = std::get_if<const TypeConstructor*>(&item);
    auto* inner = std::get_if<const Module*>(&item);
    if ((value && (*value)->is_generic) || (type && ((*type)->is_owned || (*type)->is_dispatch_only))) {
      throw Rejection(Code::unsupported, span,
                      fmt::format("`{}` belongs to an extension, so its module cannot be packed", name));
    }
    if (value) unshared(*value)->quantified = variables_in_order(cx.store, (*value)->type);
    if (type && is_own_abstract_type(*type, module)) abstract_types[name] = *type;
    if (has_position(*module, name, item))
      parts.push_back({item, inner && !(*inner)->is_functor() ? parts_of(cx, *inner, span) : Parts()});
  }
  for (auto [name, type] : abstract_types) parts.push_back({type});
  return parts;
}

// At any depth.
void for_each_item(Parts& parts, const std::function<void(Components::Item&)>& visit) {
  for (PackagePart& part : parts) {
    visit(part.item);
    for_each_item(part.inner, visit);
  }
}

const Module* as_functor(const Components::Item& item) {
  auto* module = std::get_if<const Module*>(&item);
  return module && (*module)->is_functor() ? *module : nullptr;
}

// Makes `signature` what a package type says, and gives its parts.
Parts read_package(Context& cx, Type* written, Module* signature, Span span) {
  if (has_lost_part(cx.store, written)) throw Rejection::consequence();
  Type* package = cx.store.expand(written);
  if (package->kind == Type::Kind::variable) {
    throw type_error(span, "the module type of this packed module is not known here")
        .hint("write it after a colon, as in `(module M : S)` or `(val m : S)`");
  }
  if (!package->constructor || !package->constructor->package)
    throw type_error(span, "a packed module cannot have the type `{}`", printer(cx).type(written));
  cx.world.copier.instantiate(*package->constructor->package, signature);
  Parts parts = parts_of(cx, signature, span);
  for (size_t i = 0; i < package->parts.size(); ++i) {
    if (const TypeConstructor* type = constrained_type(signature, package->constructor->package_types[i]))
      unshared(type)->manifest = package->parts[i];
  }
  return parts;
}

// ---- Functors ----

Type* some_package(Context& cx) { return cx.store.apply(cx.types.package, {cx.store.apply(cx.types.unit)}); }

Value* closure_variable(Context& cx, Span span) {
  return temporary(cx, cx.store.arrow({}, some_package(cx), some_package(cx)), span);
}

void emit_let(Context& cx, const Pattern* pattern, const Expr* value) {
  emit(cx, item::Let{{.bindings = {{pattern, value, pattern->span}}}}, pattern->span);
}

Expr* pack_parts(Context& cx, Parts parts, Type* type, Span span);
const Pattern* unpack_parts(Context& cx, const Module* module, Parts parts, Type* type, Span span);

//     fun (module X) -> (module F (X))
const Value* pack_functor(Context& cx, const Module* functor, Span span) {
  Module* argument = new_module(cx, Module::Kind::declared, span);
  if (functor->parameter) Substitution(cx.world.copier).copy(functor->parameter, functor->binder, argument);
  const Pattern* parameter = unpack_parts(cx, argument, parts_of(cx, argument, span), some_package(cx), span);
  expr::LetItems body{};
  {
    Override target(cx.items, &body.items);
    Module* application = new_module(cx, Module::Kind::application, span);
    application->functor = functor;
    application->argument = functor->parameter ? argument : nullptr;
    cx.world.copier.apply(functor, application->argument, application);
    emit(cx, item::Apply{application}, span);
    body.body = pack_parts(cx, parts_of(cx, application, span), some_package(cx), span);
  }
  const Value* closure = closure_variable(cx, span);
  expr::Function code{{{.pattern = parameter, .type = parameter->type, .failure = span}},
                      make(cx, std::move(body), some_package(cx), span)};
  emit_let(cx, make(cx, pattern::Variable{closure}, closure->type, span),
           make(cx, std::move(code), closure->type, span));
  return closure;
}

//     functor (X) -> (val closure (module X))
const Value* unpack_functor(Context& cx, const Module* functor, Span span) {
  const Value* closure = closure_variable(cx, span);
  Scope* binder = unshared(functor->binder);
  binder->is_code = true;
  if (functor->parameter) unshared(functor->parameter)->kind = Module::Kind::parameter;
  Override inside(cx.scope, binder);
  Override body(cx.items, &binder->body);
  expr::Apply call{make(cx, expr::Variable{closure}, closure->type, span),
                   {pack_parts(cx, parts_of(cx, functor->parameter, span), some_package(cx), span)}};
  emit_let(cx, unpack_parts(cx, functor->result, parts_of(cx, functor->result, span), some_package(cx), span),
           make(cx, std::move(call), some_package(cx), span));
  return closure;
}

// ---- Blocks ----

Expr* pack_parts(Context& cx, Parts parts, Type* type, Span span) {
  for_each_item(parts, [&](Components::Item& item) {
    if (const Module* functor = as_functor(item)) item = pack_functor(cx, functor, span);
  });
  return make(cx, expr::Pack{std::move(parts)}, type, span);
}

const Pattern* unpack_parts(Context& cx, const Module* module, Parts parts, Type* type, Span span) {
  for_each_item(parts, [&](Components::Item& item) {
    if (auto* abstract = std::get_if<const TypeConstructor*>(&item)) unshared(*abstract)->is_unpacked = true;
    if (const Module* functor = as_functor(item)) item = unpack_functor(cx, functor, span);
  });
  make_definition(module);
  return make(cx, pattern::Unpack{std::move(parts)}, type, span);
}

const Pattern* open_package(Context& cx, Type* package, Module* module, Span span) {
  Parts parts = read_package(cx, package, module, span);
  auto is_unknown = [](Type* variable) { return variable->kind == Type::Kind::variable; };
  if (std::ranges::any_of(all_variables(cx.store, cx.store.expand(package)), is_unknown)) {
    throw type_error(span, "the type of this packed module has variables: `{}`", printer(cx).type(package))
        .hint("name the type with `(type a)`, and write `a` in place of the variable");
  }
  return unpack_parts(cx, module, std::move(parts), package, span);
}

}  // namespace

Type* package_type(Context& cx, syntax::ModuleTypeId id) {
  namespace written = syntax::module_type;
  auto* with = cx.as<written::With>(id);
  auto* named = cx.as<written::Named>(with ? with->base : id);
  Span span = cx[id].span;
  if (!named)
    throw Rejection(Code::syntax, span, "a packed module's type needs a name: `module type S = ...`");
  const ModuleType* type = find<ModuleType>(cx, named->path);
  std::map<std::string, Type*> constraints;
  for (const written::Constraint& each : with ? with->constraints : std::vector<written::Constraint>()) {
    auto* constraint = std::get_if<written::TypeConstraint>(&each);
    if (!constraint || !constraint->parameters.empty() || constraint->is_destructive ||
        constraint->is_private)
      throw Rejection(Code::syntax, span,
                      "a packed module's type can only have constraints like `type t = u`");
    std::string path = to_string(constraint->path);
    if (!constrained_type(type->module, path))
      throw type_error(span, "`{}` declares no abstract type `{}` without parameters", type->name, path);
    if (!constraints.emplace(path, annotation(cx, constraint->type)).second)
      throw type_error(span, "the type `{}` is constrained twice", path);
  }
  std::vector<std::string> paths;
  std::vector<Type*> arguments;
  for (const auto& [path, argument] : constraints) {
    paths.push_back(path);
    arguments.push_back(argument);
  }
  return cx.store.package(type, std::move(paths), std::move(arguments));
}

Expr* check(Context& cx, const syntax::expr::Pack& node, Span span, const Expected& expected) {
  Override inner(cx.level, cx.level);  // The module's declarations raise it.
  expr::LetItems let{};
  {
    Override local(cx.is_in_expression, true);
    Override generative(cx.is_in_applicative_functor, false);
    Override target(cx.items, &let.items);
    const Module* module = check_module(cx, node.module, {cx.place.path});
    Module* signature = new_module(cx, Module::Kind::declared, span);
    Parts parts = read_package(cx, expected.type, signature, span);
    seal(cx, module, signature, cx[node.module].span,
         "this module does not match the type that it is packed at");
    let.body = pack_parts(cx, std::move(parts), expected.type, span);
  }
  return make(cx, std::move(let), expected.type, span);
}

const Module* unpack(Context& cx, syntax::ExprId id, Span span) {
  const Expr* value = nullptr;
  {
    Override variables(cx.type_variables,
                       cx.is_in_expression ? cx.type_variables : TypeVariables{.level = cx.level});
    value = infer(cx, id);
  }
  Module* module = new_module(cx, Module::Kind::declared, span);
  const Pattern* pattern = open_package(cx, value->type, module, span);
  Parts parts = std::get<pattern::Unpack>(pattern->node).parts;
  for_each_item(parts, [&](Components::Item& item) {
    auto* type = std::get_if<const TypeConstructor*>(&item);
    if (!cx.is_in_applicative_functor || !type || (*type)->manifest) return;
    throw type_error(span, "this makes a new type `{}` each time, so it needs a generative functor",
                     (*type)->name)
        .hint("give the functor a last parameter `()`");
  });
  emit_let(cx, pattern, value);
  return module;
}

const Pattern* unpacking_pattern(Context& cx, const syntax::Name& name, Type* expected, Span span,
                                 PatternVariables& variables) {
  Override local(cx.is_in_expression, true);
  Override here(cx.place, {cx.place.inside(name.text).path});
  Module* module = new_module(cx, Module::Kind::declared, span);
  const Pattern* pattern = open_package(cx, expected, module, span);
  variables.level = cx.level;
  if (name.text != "_") variables.others.emplace_back(module->name = name.text, module);
  return pattern;
}

}  // namespace miser::typing
