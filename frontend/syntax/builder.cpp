#include "frontend/syntax/builder.h"

#include <fmt/core.h>

#include "frontend/syntax/parse.h"

namespace miser::syntax {

void Builder::fail(Code code, Span span, std::string message, std::string hint) {
  if (std::exchange(has_failed_, true)) return;
  Diagnostic& error = diagnostics_.error(code, span, std::move(message));
  if (!hint.empty()) error.hint(std::move(hint));
}

// `let` and `::` group to the right, so their chains grow at the front. They are built backwards, to stay
// linear, and turned round here.
void Builder::finish(std::vector<ItemId> top_level) {
  auto turn = [](auto& links) { std::reverse(links.begin(), links.end()); };
  for (Expr& value : tree_.exprs) {
    if (auto* chain = std::get_if<expr::Let>(&value.node)) turn(chain->groups);
    if (auto* list = std::get_if<expr::List>(&value.node); list && list->tail) turn(list->items);
  }
  for (Pattern& value : tree_.patterns) {
    if (auto* list = std::get_if<pattern::List>(&value.node); list && list->tail) turn(list->items);
  }
  tree_.top_level = std::move(top_level);
}

// ---- Nodes ----

void Builder::limit_nesting(Span span, uint32_t depth) {
  if (depth <= max_nesting || has_failed_) return;
  fail(Code::limit, span, fmt::format("this is nested more than {} deep", max_nesting),
       "name its inner parts in definitions of their own");
}

Span Builder::deepen(Extent& at, uint32_t below) {
  at.depth = std::max(at.depth, below + 1);
  limit_nesting(at.span, at.depth);
  return at.span;
}

TypeId Builder::add_type(Extent& at, Type::Node node) {
  return tree_.types.add({std::move(node), deepen(at)});
}

PatternId Builder::add_pattern(Extent& at, Pattern::Node node, Attributes attributes) {
  return tree_.patterns.add({std::move(node), deepen(at), std::move(attributes)});
}

ExprId Builder::add_expr(Extent& at, Expr::Node node, Attributes attributes) {
  return tree_.exprs.add({std::move(node), deepen(at), std::move(attributes)});
}

ModuleId Builder::add_module(Extent& at, Module::Node node, Attributes attributes) {
  return tree_.modules.add({std::move(node), deepen(at), std::move(attributes)});
}

ModuleTypeId Builder::add_module_type(Extent& at, ModuleType::Node node, Attributes attributes) {
  return tree_.module_types.add({std::move(node), deepen(at), std::move(attributes)});
}

ItemId Builder::add_item(Extent& at, Item::Node node, Attributes attributes) {
  return tree_.items.add({std::move(node), at.span, std::move(attributes)});
}

// ---- Names and constants ----

Name Builder::name(const Extent& token) const {
  return {source_.substr(token.span.begin, token.span.end - token.span.begin), token.span};
}

Name Builder::slice(const Extent& token, size_t skip, size_t length) const {
  auto begin = static_cast<uint32_t>(token.span.begin + skip);
  return name({{token.span.file, begin, static_cast<uint32_t>(begin + length)}});
}

// The `r` of `&'r` or `&'r mut`.
Name Builder::region(const Extent& token) const {
  std::string_view text = name(token).text;
  size_t begin = text.find_first_not_of("&' \t\r\n");
  return slice(token, begin, std::min(text.find_first_of("( \t\r\n", begin), text.size()) - begin);
}

// `~x:` or `?x:`.
Label Builder::label(const Extent& token) const {
  return label(token, {slice(token, 1, name(token).text.size() - 2).span});
}

Label Builder::label(const Extent& mark, const Extent& word) const {
  return {name(mark).text.starts_with('?') ? Label::Kind::optional : Label::Kind::labelled, name(word).text};
}

Path Builder::module_path(const Extent& at, std::vector<Qualifier> modules) {
  // A path that ends in an application, as in `F(G(X)).t`, is all qualifiers and has an empty name.
  if (!modules.back().arguments.empty()) return {std::move(modules), {"", at.span}, at.span};
  Name last = modules.back().name;
  modules.pop_back();
  return {std::move(modules), last, at.span};
}

std::vector<Qualifier> Builder::apply_path(Extent& at, std::vector<Qualifier> functor, Path argument) {
  deepen(at);
  functor.back().arguments.push_back(std::move(argument));
  return functor;
}

Constant Builder::constant(const Extent& token, Decoded (*decode)(std::string_view)) {
  std::string_view text = name(token).text;
  Decoded decoded = decode(text);
  if (auto& mistake = decoded.mistake) {
    Name culprit = slice(token, mistake->text.data() - text.data(), mistake->text.size());
    fail(mistake->code, culprit.span, std::move(mistake->message));
  }
  return std::move(decoded.value);
}

Constant Builder::with_sign(const Extent& sign, Constant number) const {
  if (name(sign).text.starts_with('-')) negate(number);
  return number;
}

// ---- Expressions ----

ExprId Builder::variable(Extent token) { return add_expr(token, expr::Variable{path(token)}); }

ExprId Builder::unit(Extent& at) { return add_expr(at, expr::Construct{{{}, {"()", at.span}, at.span}}); }

ExprId Builder::annotate(Extent& at, ExprId value, TypeId type) {
  return type ? add_expr(at, expr::Annotated{value, type}) : value;
}

ExprId Builder::infix(Extent& at, ExprId left, const Extent& op, ExprId right) {
  return add_expr(at, expr::Apply{variable(op), {{.value = left}, {.value = right}}});
}

ExprId Builder::prefix(Extent& at, Name op, ExprId operand) {
  Extent op_at{op.span};
  ExprId callee = add_expr(op_at, expr::Variable{{{}, op, op.span}});
  return add_expr(at, expr::Apply{callee, {{.value = operand}}});
}

// A sign before a number is part of it, and `-` will do for a float too.
ExprId Builder::unary(Extent& at, const Extent& op, ExprId operand) {
  using enum Constant::Kind;
  std::string_view sign = name(op).text;
  bool is_dotted = sign.ends_with('.');
  if (auto* literal = extensible<expr::Literal>(operand)) {
    Constant::Kind kind = literal->value.kind;
    if (kind == floating || (!is_dotted && kind != character && kind != string)) {
      literal->value = with_sign(op, literal->value);
      return widen(at, operand);
    }
  }
  std::string_view callee = sign.starts_with('-') ? "~-." : "~+.";
  return prefix(at, {callee.substr(0, sign.size() + 1), op.span}, operand);
}

ExprId Builder::cons(Extent& at, const Extent& head_at, ExprId head, ExprId tail) {
  auto* list = extensible<expr::List>(tail);
  if (!list || !list->tail) return add_expr(at, expr::List{{head}, tail});
  list->items.push_back(head);
  deepen(at, head_at.depth);
  return widen(at, tail);
}

ExprId Builder::sequence(Extent& at, std::vector<ExprId> statements) {
  return statements.size() == 1 ? statements[0] : add_expr(at, expr::Sequence{std::move(statements)});
}

ExprId Builder::index_array(Extent& at, ExprId array, ExprId index, ExprId value) {
  return add_expr(at, expr::Index{expr::Index::Kind::array, array, index, value});
}

ExprId Builder::index_string(Extent& at, ExprId string, ExprId index, ExprId value) {
  return add_expr(at, expr::Index{expr::Index::Kind::string, string, index, value});
}

ExprId Builder::for_loop(Extent& at, expr::For loop, Attributes attributes) {
  const Pattern& counter = tree_[loop.variable];
  if (!std::holds_alternative<pattern::Variable>(counter.node) &&
      !std::holds_alternative<pattern::Any>(counter.node)) {
    fail(Code::type, counter.span, "the counter of a `for` loop must be a name or `_`");
  }
  return add_expr(at, loop, std::move(attributes));
}

ExprId Builder::open_in(Extent& at, Path module, ExprId body) {
  Extent module_at{module.span};
  return add_expr(at, expr::LetItem{open(module_at, std::move(module)), body});
}

expr::Field Builder::punned_field(Extent& at, Path label, TypeId type) {
  ExprId value = annotate(at, variable({label.name.span}), type);
  return {std::move(label), value};
}

// ---- Functions and bindings ----

Parameter Builder::labelled(Extent& at, Label label, PatternId pattern, TypeId type, ExprId default_value) {
  return {.label = label,
          .pattern = annotate(at, pattern, type),
          .default_value = default_value,
          .span = at.span};
}

Parameter Builder::punned(Extent& at, const Extent& mark, const Extent& word, TypeId type,
                          ExprId default_value) {
  return labelled(at, label(mark, word), variable_pattern(word), type, default_value);
}

std::vector<Parameter> Builder::type_parameters(const Extent& at, const std::vector<Name>& names) const {
  std::vector<Parameter> parameters;
  for (const Name& type : names) parameters.push_back({.abstract_type = type, .span = at.span});
  return parameters;
}

ExprId Builder::function(Extent& at, std::vector<Parameter> parameters, TypeId result, ExprId body,
                         Attributes attributes) {
  for (const Parameter& parameter : parameters) {
    if (!parameter.ellipsis) continue;
    fail(Code::syntax, *parameter.ellipsis, "only a `method` can take any number of arguments",
         "take a list, or define this with `method`");
  }
  return add_expr(at, expr::Function{std::move(parameters), result, body}, std::move(attributes));
}

Binding Builder::function_binding(Extent& at, Name function_name, std::vector<Parameter> parameters,
                                  TypeId result, ExprId body) {
  Extent name_at{function_name.span};
  PatternId bound = add_pattern(name_at, pattern::Variable{function_name});
  at = at.from({parameters.front().span});
  return {.pattern = bound, .value = function(at, std::move(parameters), result, body)};
}

BindingGroup Builder::bind(BindingGroup group, const Extent& at, Binding binding,
                           Attributes attributes) const {
  binding.span = at.span;
  binding.attributes = std::move(attributes);
  group.bindings.push_back(std::move(binding));
  return group;
}

expr::LetOperator::Step Builder::step(const Extent& at, const Extent& op, Binding binding) const {
  binding.span = at.span;
  return {name(op), std::move(binding)};
}

ExprId Builder::let(Extent& at, const Extent& group_at, BindingGroup group, ExprId body) {
  auto* chain = extensible<expr::Let>(body);
  if (!chain) {
    body = add_expr(at, expr::Let{{}, body});
    chain = extensible<expr::Let>(body);
  }
  chain->groups.push_back(std::move(group));
  deepen(at, group_at.depth);
  return widen(at, body);
}

// ---- Patterns ----

PatternId Builder::variable_pattern(Extent token) {
  return add_pattern(token, pattern::Variable{name(token)});
}

PatternId Builder::unit_pattern(Extent& at) {
  return add_pattern(at, pattern::Construct{{{}, {"()", at.span}, at.span}});
}

PatternId Builder::annotate(Extent& at, PatternId pattern, TypeId type) {
  return type ? add_pattern(at, pattern::Annotated{pattern, type}) : pattern;
}

PatternId Builder::cons(Extent& at, const Extent& head_at, PatternId head, PatternId tail) {
  auto* list = extensible<pattern::List>(tail);
  if (!list || !list->tail) return add_pattern(at, pattern::List{{head}, tail});
  list->items.push_back(head);
  deepen(at, head_at.depth);
  return widen(at, tail);
}

PatternId Builder::either(Extent& at, PatternId left, const Extent& right_at, PatternId right) {
  auto* choice = extensible<pattern::Or>(left);
  if (!choice) return add_pattern(at, pattern::Or{{left, right}});
  choice->alternatives.push_back(right);
  deepen(at, right_at.depth);
  return widen(at, left);
}

PatternId Builder::range(Extent& at, const Constant& first, const Constant& last) {
  if (first.kind != Constant::Kind::character || last.kind != Constant::Kind::character) {
    fail(Code::type, at.span, "only characters can make a range", "use a guard: `n when 1 <= n && n <= 9`");
  }
  auto [low, high] = std::minmax(first.integer, last.integer);
  return add_pattern(at, pattern::Range{static_cast<uint8_t>(low), static_cast<uint8_t>(high)});
}

PatternId Builder::open_in(Extent& at, Path module, PatternId pattern) {
  return add_pattern(at, pattern::Open{std::move(module), pattern});
}

pattern::Field Builder::punned_field_pattern(Extent& at, Path label, TypeId type) {
  PatternId pattern = annotate(at, variable_pattern({label.name.span}), type);
  return {std::move(label), pattern};
}

// ---- Types and their declarations ----

TypeId Builder::product(Extent& at, std::vector<TypeId> factors) {
  return factors.size() == 1 ? factors[0] : add_type(at, type::Tuple{std::move(factors)});
}

// `!` marks a parameter as injective, which matters only to GADTs.
TypeParameter::Variance Builder::variance(const Extent& mark) {
  std::string sign(name(mark).text);
  std::erase_if(sign, [](char c) { return c == '!' || c == ' '; });
  if (sign == "+") return TypeParameter::Variance::covariant;
  if (sign == "-") return TypeParameter::Variance::contravariant;
  if (!sign.empty())
    fail(Code::syntax, mark.span, "a type parameter can be marked only with `+`, `-` or `!`");
  return TypeParameter::Variance::unmarked;
}

std::vector<FieldDeclaration> Builder::attach_to_last(std::vector<FieldDeclaration> fields,
                                                      const Attributes& more) {
  fields.back().attributes.insert(fields.back().attributes.end(), more.begin(), more.end());
  return fields;
}

item::Types Builder::declare(item::Types group, const Extent& at, TypeDeclaration declaration,
                             Attributes attributes) const {
  declaration.span = at.span;
  declaration.attributes = std::move(attributes);
  group.declarations.push_back(std::move(declaration));
  return group;
}

void Builder::require_exn(const Extent& at, const Path& extended) {
  std::string type = to_string(extended);
  if (type == "exn") return;
  if (type.ends_with("Effect.t")) {
    return fail(Code::unsupported, at.span, "effects are not supported", "use exceptions or callbacks");
  }
  fail(Code::unsupported, at.span, "extensible variants other than `exn` are not supported",
       "declare all the constructors in one type");
}

std::vector<ItemId> Builder::exceptions(Extent& at, std::vector<ConstructorDeclaration> constructors) {
  std::vector<ItemId> items;
  for (ConstructorDeclaration& constructor : constructors) {
    items.push_back(add_item(at, item::Exception{{std::move(constructor)}}));
  }
  return items;
}

// ---- Modules and items ----

ModuleId Builder::functor(Extent& at, const std::vector<FunctorParameter>& parameters, ModuleId body) {
  for (size_t i = parameters.size(); i-- > 0;) body = add_module(at, module::Functor{parameters[i], body});
  return body;
}

ModuleTypeId Builder::functor(Extent& at, const std::vector<FunctorParameter>& parameters,
                              ModuleTypeId result) {
  for (size_t i = parameters.size(); i-- > 0;) {
    result = add_module_type(at, module_type::Functor{parameters[i], result});
  }
  return result;
}

ItemId Builder::open(Extent& at, Path module, Attributes attributes) {
  Extent module_at{module.span};
  return add_item(at, item::Open{add_module(module_at, module::Named{std::move(module)})},
                  std::move(attributes));
}

ItemId Builder::alias_declaration(Extent& at, Name alias, Path module, Attributes attributes) {
  Extent module_at{module.span};
  ModuleTypeId type = add_module_type(module_at, module_type::Alias{std::move(module)});
  return add_item(at, item::ModuleDeclaration{alias, type}, std::move(attributes));
}

ItemId Builder::rebind_exception(Extent& at, Name alias, Path original, Attributes attributes) {
  ExceptionDeclaration declaration{{.name = alias, .span = alias.span}, std::move(original)};
  return add_item(at, item::Exception{std::move(declaration)}, std::move(attributes));
}

ItemId Builder::method(Extent& at, item::Method definition, Attributes attributes) {
  for (const Parameter& parameter : definition.parameters) {
    if (parameter.label.kind != Label::Kind::none) {
      fail(Code::syntax, parameter.span, "a method's parameter cannot have a label");
    } else if (!parameter.pattern) {
      fail(Code::syntax, parameter.span, "a method cannot take `(type a)`",
           "write `'a` in an annotation: it is a static parameter");
    } else if (parameter.ellipsis && &parameter != &definition.parameters.back()) {
      fail(Code::syntax, *parameter.ellipsis, "only the last parameter can have `...`");
    }
  }
  return add_item(at, std::move(definition), std::move(attributes));
}

}  // namespace miser::syntax
