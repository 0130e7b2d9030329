#include "frontend/typing/extensions/generics.h"

#include <algorithm>

#include "frontend/matching/exhaustive.h"
#include "frontend/typing/expressions/expressions.h"
#include "frontend/typing/extensions/borrows.h"
#include "frontend/typing/names.h"
#include "frontend/typing/types/annotations.h"

namespace miser::typing {
namespace {

Type* dispatch_type(Context& cx, syntax::TypeId id) {
  auto each = [&](syntax::TypeId part) { return dispatch_type(cx, part); };
  if (auto* tuple = cx.as<syntax::type::Tuple>(id)) return cx.store.tuple(mapped(tuple->items, each));
  if (auto* choice = cx.as<syntax::type::Union>(id)) {
    Type* type = cx.store.apply(cx.types.union_, mapped(choice->members, each));
    if (all_variables(cx.store, type).empty()) return type;
    throw Rejection(Code::dispatch_type, cx[id].span, "a union cannot have a type variable in it")
        .hint("write a method for each member");
  }
  if (auto* apply = cx.as<syntax::type::Apply>(id); apply && apply->arguments.empty()) {
    const TypeConstructor* constructor = find<TypeConstructor>(cx, apply->path);
    if (constructor->is_dispatch_only) return cx.store.apply(constructor);
  }
  return annotation(cx, id);
}

Type* erasure(Context& cx, Type* type) {
  if (type->constructor && type->constructor->is_dispatch_only) return cx.store.apply(cx.types.dyn);
  if (type->kind != Type::Kind::tuple) return type;
  return cx.store.tuple(mapped(type->parts, [&](Type* item) { return erasure(cx, item); }));
}

const Expr* injected(Context& cx, const Expr* value) {
  if (cx.store.expand(value->type)->constructor == cx.types.dyn) return value;
  return make(cx, expr::Inject{value}, cx.store.apply(cx.types.dyn), value->span);
}

const Value* declare_generic(Context& cx, const syntax::Name& name, ModuleBuilder& builder) {
  Value* generic = temporary(cx, cx.store.apply(cx.types.generic_function), name.span);
  generic->name = name.text;
  generic->owner = builder.owner();
  generic->path = cx.path_in_file();
  generic->is_generic = true;
  add_component(cx, builder, name, generic);
  if (!generic->owner) emit(cx, item::Generic{generic}, name.span);
  return generic;
}

const Value* extended_generic(Context& cx, const syntax::Path& path, Span item, ModuleBuilder& builder) {
  bool is_qualified = !path.qualifiers.empty();
  const Value* named = find_latest<Value>(cx, find_qualifier(cx, path), path.name.text);
  if (named && named->is_generic) {
    if (!is_qualified) add_component(cx, builder, path.name, named);
    return named;
  }
  if (!is_qualified) return declare_generic(cx, path.name, builder);
  if (named ? named->is_broken : find_qualifier(cx, path)->has_unknown_names) throw Rejection::consequence();
  throw Rejection(Code::method, item, "`{}` is not a generic function, so it cannot be extended",
                  to_string(path))
      .note(named ? named->span : Span(), "it is an ordinary value");
}

Type* parameter_type(Context& cx, const syntax::Parameter& parameter, Span item) {
  namespace written = syntax::pattern;
  const syntax::Pattern* bound = &cx[parameter.pattern];
  auto* annotated = std::get_if<written::Annotated>(&bound->node);
  if (annotated) bound = &cx[annotated->pattern];
  auto* construct = std::get_if<written::Construct>(&bound->node);
  bool is_name = holds<written::Variable, written::Any>(bound->node);
  if (parameter.ellipsis && !is_name) throw Rejection(Code::method, item, "a vararg must be a name or `_`");
  if (!annotated && construct && construct->constructor.name.text == "()")
    return cx.store.apply(cx.types.unit);
  if (!annotated && !is_name) {
    throw Rejection(Code::method, item,
                    "a method's parameter must be a name, `_`, `()` or `(pattern : type)`")
        .note(bound->span, "this pattern needs a type, which is what dispatch goes by");
  }
  if (!annotated) return cx.store.apply(cx.types.dyn);
  Type* type = dispatch_type(cx, annotated->type);
  if (parameter.ellipsis && !all_variables(cx.store, type).empty()) {
    throw Rejection(Code::dispatch_type, cx[annotated->type].span,
                    "a vararg cannot have a type variable in its type");
  }
  return type;
}

Parameter method_parameter(Context& cx, const syntax::Parameter& written, Type* declared, Span item) {
  auto* annotated = cx.as<syntax::pattern::Annotated>(written.pattern);
  Type* type = written.ellipsis ? cx.store.apply(cx.types.dyn) : erasure(cx, declared);
  Refinement unused(cx);  // Dispatch knows no equations.
  Parameter typed = check_parameter(
      cx, {.pattern = annotated ? annotated->pattern : written.pattern, .span = written.span}, type, unused);
  if (is_irrefutable(*typed.pattern)) return typed;
  throw Rejection(Code::method, item, "a method's parameter must match every value of its type")
      .hint("dispatch goes by type alone: take the value whole, and `match` on it in the body")
      .note(typed.pattern->span, "this pattern can fail");
}

// The method's code is an ordinary function, whose type variables are the static parameters.
void define_method(Context& cx, const syntax::Item& item, const syntax::item::Method& written,
                   ModuleBuilder& builder) {
  item::Method method{extended_generic(cx, written.name, item.span, builder)};
  Within definition(cx.unit.scopes, written.name.name.text, item.span);
  method.has_vararg = written.parameters.back().ellipsis.has_value();
  Environment::Block block(cx.environment);
  Override variables(cx.type_variables, {.level = cx.level + 1});
  Override statics(cx.static_parameters, {});
  Type* type = cx.store.apply(cx.types.dyn);
  expr::Function function;
  {
    Override inner(cx.level, cx.level + 1);
    method.parameters =
        mapped(written.parameters, [&](auto& each) { return parameter_type(cx, each, item.span); });
    cx.static_parameters = all_variables(cx.store, cx.store.tuple(method.parameters));
    for (Type* variable : cx.static_parameters) variable->kind = Type::Kind::rigid;
    for (const syntax::Parameter& each : written.parameters) {
      function.parameters.push_back(
          method_parameter(cx, each, method.parameters[function.parameters.size()], item.span));
    }
    Expected result = written.result ? as_annotated(cx, written.result) : Expected{fresh(cx)};
    Override inside(cx.body, {result.type, nullptr, cx.body.depth + 1});
    const Expr* body = check(cx, written.body, result);
    // A body that never returns has any type. As a `dyn`, its tail calls stay tail calls.
    if (is_variable(resolved(result.type))) unify(cx.store, result.type, type);
    function.body = injected(cx, body);
    for (Type* variable : cx.static_parameters) variable->kind = Type::Kind::variable;
  }
  for (auto each = function.parameters.rbegin(); each != function.parameters.rend(); ++each) {
    type = cx.store.arrow({}, each->type, type);
  }
  generalise(cx.store, type, cx.level, method.code.generalised);

  Value* name = temporary(cx, type, written.name.span);
  name->name = written.name.name.text;
  name->quantified = cx.static_parameters;
  name->path = method.generic->span.file == cx.tree->file ? method.generic->path : "";
  if (!written.name.qualifiers.empty() && name->path.empty()) {
    name->path = to_string(written.name);
    name->path.resize(name->path.size() - name->name.size());
  }
  method.code.bindings = {{binder_of(cx, name), make(cx, std::move(function), type, item.span), item.span,
                           attributes_in(*cx.tree, item.attributes)}};
  emit(cx, std::move(method), item.span);
}

}  // namespace

void declare_hierarchy(TypeConstructor& type, const syntax::TypeDeclaration& declaration) {
  const syntax::Attribute* attribute = find_attribute(type.attributes, "abstract");
  if (!attribute) return;
  if (declaration.manifest || declaration.kind != syntax::TypeDeclaration::Kind::abstract ||
      !declaration.parameters.empty()) {
    throw Rejection(Code::isa, attribute->span, "an abstract type has no definition and no parameters")
        .hint("write `type {0} [@@abstract]`, and put other types under it with `[@@isa {0}]`", type.name);
  }
  type.is_dispatch_only = true;
}

void define_parent(Context& cx, TypeConstructor& type, const syntax::TypeDeclaration& declaration) {
  const syntax::Attribute* attribute = find_attribute(type.attributes, "isa");
  if (!attribute) return;
  auto reject = [&](std::string message) {
    return Rejection(Code::isa, attribute->span, std::move(message));
  };
  for (const syntax::Attribute* other : type.attributes) {
    if (other != attribute && is_named(*other, "isa")) throw reject("a type can have only one parent");
  }
  std::optional<syntax::Path> path = payload_as_path(*attribute);
  if (!path) throw reject("`isa` takes the name of an abstract type, as in `[@@isa number]`");
  const TypeConstructor* parent = find<TypeConstructor>(cx, *path);
  if (!parent->is_dispatch_only) {
    throw reject(fmt::format("`{}` is not an abstract type, so nothing can be under it", to_string(*path)))
        .hint("an abstract type is declared as `type shape [@@abstract]`")
        .note(parent->span, "declared here");
  }
  if (parent->name == "tuple" && !cx.sources.is_users(parent->span)) {
    throw reject("only tuples are under `Generic.tuple`");
  }
  if (type.kind == TypeConstructor::Kind::extensible) throw reject("an extensible type cannot have a parent");
  bool has_no_values = type.kind == TypeConstructor::Kind::abstract && !type.is_dispatch_only && !type.owner;
  if (declaration.manifest || has_no_values) {
    throw reject(fmt::format("`{}` is {}, so it cannot have a parent of its own", type.name,
                             declaration.manifest ? "an abbreviation" : "not defined"))
        .hint("only a record, a variant or an abstract type can");
  }
  for (const TypeConstructor* above = parent; above;
       above = above->parent ? above->parent->constructor : nullptr) {
    if (above == &type) throw reject(fmt::format("`{}` would be under itself", type.name));
  }
  type.parent = cx.store.apply(parent);
}

Rejection misplaced_dispatch_type(const Context& cx, Span span) {
  return Rejection(Code::dispatch_type, span, "`{}` is only for dispatch: no value has it as its own type",
                   cx.sources.text(span))
      .detail("an abstract type or a union can stand only in a method's parameter or after `:?` and `:?>`,")
      .detail("on its own or in a tuple")
      .hint("write `dyn` here");
}

Expr* check(Context& cx, const syntax::expr::TypeTest& node, Span span, const Expected& expected) {
  const Expr* value = check(cx, node.value, {cx.store.apply(cx.types.dyn)});
  Type* type = dispatch_type(cx, node.type);
  for (Type* variable : all_variables(cx.store, type)) {
    if (std::ranges::count(cx.static_parameters, variable) > 0) continue;
    throw Rejection(Code::dispatch_type, cx[node.type].span,
                    "a test or a cast can mention only the type variables of a method's parameters")
        .hint("to take any array, say, define `method f (a : 'a array) = ...`");
  }
  if (node.is_cast && count_borrows(cx, type) > 0) {
    throw Rejection(Code::dispatch_type, cx[node.type].span,
                    "a cast cannot give a borrow, as no `dyn` holds one");
  }
  Type* result = node.is_cast ? erasure(cx, type) : cx.store.apply(cx.types.boolean);
  return make(cx, expr::TypeTest{value, type, node.is_cast}, result, span, expected);
}

// Null unless the call's head names a generic function.
Expr* generic_call(Context& cx, const syntax::expr::Apply& node, Span span) {
  const syntax::Expr& head = cx[node.function];
  auto* name = std::get_if<syntax::expr::Variable>(&head.node);
  const Value* generic = name ? find<Value>(cx, name->path) : nullptr;
  if (!generic || !generic->is_generic) return nullptr;

  Expr* function = make(cx, expr::Variable{generic}, generic->type, head.span);
  function->attributes = attributes_in(*cx.tree, head.attributes);
  expr::GenericCall call{function};
  for (const syntax::Argument& argument : node.arguments) {
    if (argument.label.kind != Label::Kind::none) {
      throw Rejection(Code::splat, cx[argument.value].span,
                      "`{}` is a generic function, so its arguments have no labels", generic->name);
    }
    call.arguments.push_back(injected(cx, infer(cx, argument.value)));
    call.is_splatted.push_back(argument.ellipsis.has_value());
  }
  return make(cx, std::move(call), cx.store.apply(cx.types.dyn), span);
}

Rejection generic_as_value(const syntax::Path& path) {
  std::string name = to_string(path);
  return Rejection(Code::generic_value, path.span, "the generic function `{}` can only be called", name)
      .detail("it has no one type, and no one number of arguments")
      .hint("write `(fun x -> {} x)`", name);
}

void check_method(Context& cx, const syntax::Item& item, ModuleBuilder& builder) {
  if (cx.is_in_expression && !builder.owner()) {
    throw Rejection(Code::method, item.span, "a method cannot be defined inside an expression")
        .detail("each method starts a new world, and the compiler must know them all")
        .hint("move it to the top level");
  }
  if (auto* definition = std::get_if<syntax::item::Method>(&item.node))
    return define_method(cx, item, *definition, builder);
  declare_generic(cx, std::get<syntax::item::VirtualMethod>(item.node).name, builder);
}

}  // namespace miser::typing
