// Types as they are written.
#include <algorithm>

#include "frontend/typing/checker.h"
#include "support/cases.h"

namespace miser::typing {

Type* Checker::written_type(syntax::TypeId id) {
  // The arrows of `a -> b -> c` are one function type, whose regions annotation() declares.
  auto is_arrow = [&](syntax::TypeId part) {
    return std::holds_alternative<syntax::type::Arrow>((*tree_)[part].node);
  };
  const syntax::Type& type = (*tree_)[id];
  return miser::match(
      type.node, [&](const syntax::type::Any&) { return type_variable("_", type.span); },
      [&](const syntax::type::Variable& variable) { return type_variable(variable.name, type.span); },
      [&](const syntax::type::Apply& apply) { return applied_type(apply, type.span); },
      [&](const syntax::type::Arrow& arrow) {
        Type* parameter = annotation(arrow.parameter);
        if (arrow.label.kind == Label::Kind::optional) parameter = store_.apply(types_.option, {parameter});
        return store_.arrow(arrow.label, parameter,
                            is_arrow(arrow.result) ? written_type(arrow.result) : annotation(arrow.result));
      },
      [&](const syntax::type::Tuple& tuple) {
        std::vector<Type*> items;
        for (syntax::TypeId item : tuple.items) items.push_back(annotation(item));
        return store_.tuple(std::move(items));
      },
      [&](const syntax::type::Alias& alias) {
        Type* aliased = annotation(alias.type);
        auto [entry, is_new] = type_variables_.named.try_emplace(alias.variable.text, aliased);
        if (!is_new && unify(store_, entry->second, aliased)) {
          throw type_error(type.span, "`'{}` cannot stand for this type", alias.variable.text);
        }
        return aliased;
      },
      [&](const syntax::type::Poly&) -> Type* {
        throw type_error(type.span, "only a binding, a field or a `val` can have a polymorphic annotation");
      },
      [&](const syntax::type::Borrow& written) {
        Type* borrow = borrow_type(written.is_mutable, annotation(written.target));
        if (written.region) borrow->name = written.region->text;
        return borrow;
      },
      [&](const syntax::type::Union&) -> Type* { throw misplaced_dispatch_type(type.span); });
}

Type* Checker::type_variable(std::string_view name, Span span) {
  if (auto known = type_variables_.named.find(name); known != type_variables_.named.end())
    return known->second;
  if (!type_variables_.level) {
    std::string written = name == "_" ? "_" : fmt::format("'{}", name);
    throw Rejection(Code::unbound, span,
                    fmt::format("the type variable `{}` is not a parameter of this declaration", written))
        .hint(fmt::format("a type lists its variables before its name: `type {} t = ...`",
                          name == "_" ? "'a" : written));
  }
  if (name == "_") return store_.variable(std::max(level_, *type_variables_.level));
  return type_variables_.named[name] = store_.variable(*type_variables_.level, name);
}

Type* Checker::applied_type(const syntax::type::Apply& apply, Span span) {
  const TypeConstructor* constructor = find<TypeConstructor>(apply.path);
  if (constructor->is_dispatch_only) throw misplaced_dispatch_type(span);
  std::vector<syntax::TypeId> written = apply.arguments;
  size_t arity = constructor->parameters.size();
  // One `_` stands for all the arguments.
  if (written.size() == 1 && arity > 1 &&
      std::holds_alternative<syntax::type::Any>((*tree_)[written[0]].node)) {
    written.assign(arity, apply.arguments[0]);
  }
  if (written.size() != arity) {
    Rejection rejection =
        type_error(span, "the type `{}` takes {}, but is given {}", to_string(apply.path),
                   counted(arity, "argument"), written.empty() ? "none" : std::to_string(written.size()));
    if (arity > 0) {
      rejection.hint(
          fmt::format("they go before its name, as in `{}`", printer().type(instance_of(constructor))));
    }
    throw rejection;
  }
  if (constructor->is_removed && arity == 0) return constructor->manifest;
  std::vector<Type*> arguments;
  for (syntax::TypeId argument : written) arguments.push_back(annotation(argument));
  return store_.apply(constructor, std::move(arguments));
}

// The `a` of `(type a)` has a name only in the source: the types that mention it hold `meaning` itself.
void Checker::bind_local_type(const syntax::Name& name, Type* meaning) {
  auto* type = store_.make<TypeConstructor>();
  declare(*type, name);
  type->manifest = meaning;
  type->is_removed = true;
  environment_.bind(name.text, type);
}

Checker::Scheme Checker::scheme(syntax::TypeId id) {
  auto* poly = std::get_if<syntax::type::Poly>(&(*tree_)[id].node);
  if (!poly) return {{}, annotation(id)};
  Environment::Block block(environment_);
  Scheme scheme;
  std::vector<std::pair<std::string_view, Type*>> hidden;
  for (const syntax::Name& name : poly->variables) {
    Type* variable = scheme.quantified.emplace_back(store_.variable(generic_level, name.text));
    if (poly->locally_abstract) {
      bind_local_type(name, variable);
    } else {
      hidden.emplace_back(name.text, std::exchange(type_variables_.named[name.text], variable));
    }
  }
  scheme.body = annotation(poly->body);
  for (auto each = hidden.rbegin(); each != hidden.rend(); ++each) {
    type_variables_.named[each->first] = each->second;
    if (!each->second) type_variables_.named.erase(each->first);
  }
  return scheme;
}

// The outline of an annotation, without its variables.
Type* Checker::approximate(syntax::TypeId id) {
  auto all = [&](const std::vector<syntax::TypeId>& ids) {
    std::vector<Type*> types;
    for (syntax::TypeId each : ids) types.push_back(approximate(each));
    return types;
  };
  return miser::match((*tree_)[id].node,
                      [&](const syntax::type::Arrow& arrow) {
                        bool is_optional = arrow.label.kind == Label::Kind::optional;
                        Type* result = approximate(arrow.result);
                        if (count_borrows(result) > 0) return fresh();  // The arrow would have regions.
                        return store_.arrow(arrow.label, is_optional ? instance_of(types_.option) : fresh(),
                                            result);
                      },
                      [&](const syntax::type::Borrow& borrow) {
                        return borrow_type(borrow.is_mutable, approximate(borrow.target));
                      },
                      [&](const syntax::type::Tuple& tuple) { return store_.tuple(all(tuple.items)); },
                      [&](const syntax::type::Apply& apply) {
                        const TypeConstructor* constructor = find<TypeConstructor>(apply.path);
                        if (constructor->is_removed || constructor->is_dispatch_only ||
                            constructor->parameters.size() != apply.arguments.size())
                          return fresh();
                        return store_.apply(constructor, all(apply.arguments));
                      },
                      [&](const auto&) { return fresh(); });
}

// What can be seen of a type before inference. A recursive function gets this first, so that the calls in its
// own body know its labels and its result.
Type* Checker::approximate(syntax::ExprId id) {
  auto first_case = [&](const std::vector<syntax::Case>& cases) {
    return cases.empty() ? fresh() : approximate(cases[0].body);
  };
  return miser::match(
      (*tree_)[id].node,
      [&](const syntax::expr::Function& function) {
        if (Type* signature = borrow_signature(function, 0)) return signature;
        // What follows `(type a)` may mention `a`, which is not in scope yet.
        auto end = std::ranges::find(function.parameters, syntax::PatternId(), &syntax::Parameter::pattern);
        Type* type = end != function.parameters.end() ? fresh()
                     : function.result                ? approximate(function.result)
                                                      : approximate(function.body);
        for (auto each = std::reverse_iterator(end); each != function.parameters.rend(); ++each) {
          auto* annotated = std::get_if<syntax::pattern::Annotated>(&(*tree_)[each->pattern].node);
          Type* parameter = annotated ? approximate(annotated->type) : fresh();
          if (each->default_value) parameter = store_.apply(types_.option, {parameter});
          if (each->label.kind == Label::Kind::optional &&
              store_.expand(parameter)->constructor != types_.option)
            parameter = instance_of(types_.option);
          type = store_.arrow(each->label, parameter, type);
        }
        return type;
      },
      [&](const syntax::expr::FunctionCases& function) {
        return store_.arrow({}, fresh(), first_case(function.cases));
      },
      [&](const syntax::expr::Let& let) { return approximate(let.body); },
      [&](const syntax::expr::Match& match) { return first_case(match.cases); },
      [&](const syntax::expr::Try& attempt) { return approximate(attempt.body); },
      [&](const syntax::expr::If& branch) { return approximate(branch.then_branch); },
      [&](const syntax::expr::Sequence& sequence) { return approximate(sequence.items.back()); },
      [&](const syntax::expr::Annotated& annotated) { return approximate(annotated.type); },
      [&](const syntax::expr::Tuple& tuple) {
        std::vector<Type*> items;
        for (syntax::ExprId item : tuple.items) items.push_back(approximate(item));
        return store_.tuple(std::move(items));
      },
      [&](const auto&) { return fresh(); });
}

}  // namespace miser::typing
