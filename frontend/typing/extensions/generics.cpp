// Generic functions: methods, their calls, dispatch types, and tests of run-time types.
//
// Hindley-Milner never sees an abstract type or a union. They stand only in *dispatch types*, and a value of
// one has the type's *erasure*, which has `dyn` in their place.
#include <algorithm>

#include "frontend/attributes/read.h"
#include "frontend/matching/exhaustive.h"
#include "frontend/typing/checker.h"

namespace miser::typing {

// ---- Abstract types ----

void Checker::declare_hierarchy(TypeConstructor& type, const syntax::TypeDeclaration& declaration) {
  const syntax::Attribute* attribute = find_attribute(*tree_, declaration.attributes, "abstract");
  if (!attribute) return;
  if (declaration.manifest || declaration.kind != syntax::TypeDeclaration::Kind::abstract ||
      !declaration.parameters.empty()) {
    throw Rejection(Code::isa, attribute->span, "an abstract type has no definition and no parameters")
        .hint(fmt::format("write `type {0} [@@abstract]`, and put other types under it with `[@@isa {0}]`",
                          type.name));
  }
  type.is_dispatch_only = true;
}

void Checker::define_parent(TypeConstructor& type, const syntax::TypeDeclaration& declaration) {
  const syntax::Attribute* attribute = find_attribute(*tree_, declaration.attributes, "isa");
  if (!attribute) return;
  auto reject = [&](std::string message) {
    return Rejection(Code::isa, attribute->span, std::move(message));
  };
  for (const syntax::Attribute* other : type.attributes) {
    if (other != attribute && is_named(*other, "isa")) throw reject("a type can have only one parent");
  }
  std::optional<syntax::Path> path = payload_as_path(*attribute);
  if (!path) throw reject("`isa` takes the name of an abstract type, as in `[@@isa number]`");
  const TypeConstructor* parent = find<TypeConstructor>(*path);
  if (!parent->is_dispatch_only) {
    throw reject(fmt::format("`{}` is not an abstract type, so nothing can be under it", to_string(*path)))
        .hint("an abstract type is declared as `type shape [@@abstract]`")
        .note(parent->span, "declared here");
  }
  if (parent->name == "tuple" && !world_.sources.is_users(parent->span)) {
    throw reject("only tuples are under `Generic.tuple`");
  }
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
  type.parent = store_.apply(parent);
}

Rejection Checker::misplaced_dispatch_type(Span span) const {
  return Rejection(Code::dispatch_type, span,
                   fmt::format("`{}` is only for dispatch: no value has it as its own type",
                               world_.sources.text(span)))
      .detail("an abstract type or a union can stand only in a method's parameter or after `:?` and `:?>`,")
      .detail("on its own or in a tuple")
      .hint("write `dyn` here");
}

// ---- Dispatch types ----

Type* Checker::dispatch_type(syntax::TypeId id) {
  const syntax::Type& written = (*tree_)[id];
  auto all = [&](const std::vector<syntax::TypeId>& ids) {
    std::vector<Type*> types;
    for (syntax::TypeId each : ids) types.push_back(dispatch_type(each));
    return types;
  };
  if (auto* tuple = std::get_if<syntax::type::Tuple>(&written.node)) return store_.tuple(all(tuple->items));
  if (auto* choice = std::get_if<syntax::type::Union>(&written.node)) {
    Type* type = store_.apply(types_.union_, all(choice->members));
    if (all_variables(store_, type).empty()) return type;
    throw Rejection(Code::dispatch_type, written.span, "a union cannot have a type variable in it")
        .hint("write a method for each member");
  }
  if (auto* apply = std::get_if<syntax::type::Apply>(&written.node); apply && apply->arguments.empty()) {
    const TypeConstructor* constructor = find<TypeConstructor>(apply->path);
    if (constructor->is_dispatch_only) return store_.apply(constructor);
  }
  return annotation(id);
}

Type* Checker::erasure(Type* type) {
  if (type->constructor && type->constructor->is_dispatch_only) return store_.apply(types_.dyn);
  if (type->kind != Type::Kind::tuple) return type;
  std::vector<Type*> items;
  for (Type* item : type->parts) items.push_back(erasure(item));
  return store_.tuple(std::move(items));
}

Expr* Checker::check(const syntax::expr::TypeTest& node, Span span, const Expected& expected) {
  const Expr* value = check(node.value, {store_.apply(types_.dyn)});
  Type* type = dispatch_type(node.type);
  for (Type* variable : all_variables(store_, type)) {
    if (std::count(static_parameters_.begin(), static_parameters_.end(), variable) > 0) continue;
    throw Rejection(Code::dispatch_type, (*tree_)[node.type].span,
                    "a test or a cast can mention only the type variables of a method's parameters")
        .hint("to take any array, say, define `method f (a : 'a array) = ...`");
  }
  if (node.is_cast && count_borrows(type) > 0) {
    throw Rejection(Code::dispatch_type, (*tree_)[node.type].span,
                    "a cast cannot give a borrow, as no `dyn` holds one");
  }
  Type* result = node.is_cast ? erasure(type) : store_.apply(types_.boolean);
  return require_type(make(expr::TypeTest{value, type, node.is_cast}, result, span), expected);
}

// ---- Calls ----

const Expr* Checker::injected(const Expr* value) {
  if (store_.expand(value->type)->constructor == types_.dyn) return value;
  return make(expr::Inject{value}, store_.apply(types_.dyn), value->span);
}

// Null unless the call's head names a generic function.
Expr* Checker::generic_call(const syntax::expr::Apply& node, Span span) {
  const syntax::Expr& head = (*tree_)[node.function];
  auto* name = std::get_if<syntax::expr::Variable>(&head.node);
  const Value* generic = name ? find<Value>(name->path) : nullptr;
  if (!generic || !generic->is_generic) return nullptr;

  Expr* function = make(expr::Variable{generic}, generic->type, head.span);
  function->attributes = attributes_of(head.attributes);
  expr::GenericCall call{function};
  for (const syntax::Argument& argument : node.arguments) {
    if (argument.label.kind != Label::Kind::none) {
      throw Rejection(
          Code::splat, (*tree_)[argument.value].span,
          fmt::format("`{}` is a generic function, so its arguments have no labels", generic->name));
    }
    call.arguments.push_back(injected(infer(argument.value)));
    call.is_splatted.push_back(argument.ellipsis.has_value());
  }
  return make(std::move(call), store_.apply(types_.dyn), span);
}

Rejection Checker::generic_as_value(const syntax::Path& path) const {
  std::string name = to_string(path);
  return Rejection(Code::generic_value, path.span,
                   fmt::format("the generic function `{}` can only be called", name))
      .detail("it has no one type, and no one number of arguments")
      .hint(fmt::format("write `(fun x -> {} x)`", name));
}

// ---- Methods ----

const Value* Checker::declare_generic(const syntax::Name& name, Builder& builder, const Module* owner) {
  Value* generic = temporary(store_.apply(types_.generic_function), name.span);
  generic->name = name.text;
  generic->owner = owner;
  generic->path = place_.path.substr(std::min(unit_path_.size(), place_.path.size()));
  generic->is_generic = true;
  add(builder, name, generic);
  if (!owner) emit(item::Generic{generic}, name.span);
  return generic;
}

const Value* Checker::extended_generic(const syntax::Path& path, Span item, Builder& builder) {
  bool is_qualified = !path.qualifiers.empty();
  std::vector<Meaning> found = meanings(find_qualifier(path), sort_of<Value>, path.name.text, 1);
  const Value* named = found.empty() ? nullptr : std::get<const Value*>(found.front());
  if (named && named->is_generic) {
    if (!is_qualified) add(builder, path.name, named);
    return named;
  }
  if (!is_qualified) return declare_generic(path.name, builder, nullptr);
  throw Rejection(Code::method, item,
                  fmt::format("`{}` is not a generic function, so it cannot be extended", to_string(path)))
      .note(named ? named->span : Span(), "it is an ordinary value");
}

Type* Checker::parameter_type(const syntax::Parameter& parameter, Span item) {
  namespace written = syntax::pattern;
  const syntax::Pattern* bound = &(*tree_)[parameter.pattern];
  auto* annotated = std::get_if<written::Annotated>(&bound->node);
  if (annotated) bound = &(*tree_)[annotated->pattern];
  auto* construct = std::get_if<written::Construct>(&bound->node);
  bool is_name = std::holds_alternative<written::Variable>(bound->node) ||
                 std::holds_alternative<written::Any>(bound->node);
  if (parameter.ellipsis && !is_name) throw Rejection(Code::method, item, "a vararg must be a name or `_`");
  if (!annotated && construct && construct->constructor.name.text == "()") return store_.apply(types_.unit);
  if (!annotated && !is_name) {
    throw Rejection(Code::method, item,
                    "a method's parameter must be a name, `_`, `()` or `(pattern : type)`")
        .note(bound->span, "this pattern needs a type, which is what dispatch goes by");
  }
  if (!annotated) return store_.apply(types_.dyn);
  Type* type = dispatch_type(annotated->type);
  if (parameter.ellipsis && !all_variables(store_, type).empty()) {
    throw Rejection(Code::dispatch_type, (*tree_)[annotated->type].span,
                    "a vararg cannot have a type variable in its type");
  }
  return type;
}

Parameter Checker::method_parameter(const syntax::Parameter& written, Type* declared, Span item) {
  auto* annotated = std::get_if<syntax::pattern::Annotated>(&(*tree_)[written.pattern].node);
  Type* type = written.ellipsis ? store_.apply(types_.dyn) : erasure(declared);
  Parameter typed =
      parameter({.pattern = annotated ? annotated->pattern : written.pattern, .span = written.span}, type);
  if (is_irrefutable(*typed.pattern)) return typed;
  throw Rejection(Code::method, item, "a method's parameter must match every value of its type")
      .hint("dispatch goes by type alone: take the value whole, and `match` on it in the body")
      .note(typed.pattern->span, "this pattern can fail");
}

// The method's code is an ordinary function, whose type variables are the static parameters.
void Checker::define_method(const syntax::Item& item, const syntax::item::Method& written, Builder& builder) {
  item::Method method{extended_generic(written.name, item.span, builder)};
  method.has_vararg = written.parameters.back().ellipsis.has_value();
  Environment::Block block(environment_);
  Override variables(type_variables_, {.level = level_ + 1});
  Override statics(static_parameters_, {});
  Type* type = store_.apply(types_.dyn);
  expr::Function function;
  {
    Override inner(level_, level_ + 1);
    for (const syntax::Parameter& each : written.parameters) {
      method.parameters.push_back(parameter_type(each, item.span));
    }
    static_parameters_ = all_variables(store_, store_.tuple(method.parameters));
    for (Type* variable : static_parameters_) variable->kind = Type::Kind::rigid;
    for (const syntax::Parameter& each : written.parameters) {
      function.parameters.push_back(
          method_parameter(each, method.parameters[function.parameters.size()], item.span));
    }
    Expected result{fresh()};
    if (written.result)
      result = {annotation(written.result), Expected::Reason::annotation, (*tree_)[written.result].span};
    Override inside(body_, {result.type, nullptr, body_.depth + 1});
    const Expr* body = check(written.body, result);
    // A body that never returns has any type. As a `dyn`, its tail calls stay tail calls.
    if (resolved(result.type)->kind == Type::Kind::variable) unify(store_, result.type, type);
    function.body = injected(body);
    for (Type* variable : static_parameters_) variable->kind = Type::Kind::variable;
  }
  for (auto each = function.parameters.rbegin(); each != function.parameters.rend(); ++each) {
    type = store_.arrow({}, each->type, type);
  }
  generalise(type, level_, method.code.generalised);

  Value* name = temporary(type, written.name.span);
  name->name = written.name.name.text;
  name->quantified = static_parameters_;
  name->path = method.generic->span.file == tree_->file ? method.generic->path : "";
  if (!written.name.qualifiers.empty() && name->path.empty()) {
    name->path = to_string(written.name);
    name->path.resize(name->path.size() - name->name.size());
  }
  method.code.bindings = {{make(pattern::Variable{name}, type, name->span),
                           make(std::move(function), type, item.span), item.span,
                           attributes_of(item.attributes)}};
  emit(std::move(method), item.span);
}

// False if the item is not a `method`.
bool Checker::method_item(const syntax::Item& item, Builder& builder, const Module* owner) {
  auto* declaration = std::get_if<syntax::item::VirtualMethod>(&item.node);
  auto* definition = std::get_if<syntax::item::Method>(&item.node);
  if (!declaration && !definition) return false;
  if (is_in_expression_ && !owner) {
    throw Rejection(Code::method, item.span, "a method cannot be defined inside an expression")
        .detail("each method starts a new world, and the compiler must know them all")
        .hint("move it to the top level");
  }
  if (definition) {
    define_method(item, *definition, builder);
  } else {
    declare_generic(declaration->name, builder, owner);
  }
  return true;
}

}  // namespace miser::typing
