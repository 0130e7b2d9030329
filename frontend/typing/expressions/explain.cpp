#include "frontend/typing/expressions/explain.h"

#include <algorithm>
#include "frontend/typing/types/rows.h"

namespace miser::typing {
namespace {

constexpr size_t max_quote = 40;

// The name of the library's function that `function` is, if it is one.
std::string_view library_name(const Expr* function, const Sources& sources) {
  auto* variable = function ? std::get_if<expr::Variable>(&function->node) : nullptr;
  return variable && !sources.is_users(variable->value->span) ? variable->value->name : "";
}

std::string_view callee_name(const Expr& call, const Sources& sources) {
  auto* apply = std::get_if<expr::Apply>(&call.node);
  return apply ? library_name(apply->function, sources) : "";
}

bool is_int_operator(std::string_view name) {
  return name == "+" || name == "-" || name == "*" || name == "/";
}
bool is_float_operator(std::string_view name) {
  return name.size() == 2 && name[1] == '.' && is_int_operator(name.substr(0, 1));
}

const Constant* literal_of(const Expr& expr) {
  auto* literal = std::get_if<expr::Literal>(&expr.node);
  return literal ? &literal->value : nullptr;
}

}  // namespace

std::string Explainer::quote(Span span) const {
  std::string_view text = sources_.text(span);
  return text.size() > max_quote || text.find('\n') != std::string_view::npos ? "..." : std::string(text);
}

std::string Explainer::operand(const Expr& expr) const {
  std::string text = quote(expr.span);
  bool is_atom = text.find_first_of(" -") == std::string::npos ||
                 (text.front() == '(' && text.back() == ')') || (literal_of(expr) && text.front() != '-');
  return is_atom ? text : "(" + text + ")";
}

std::string Explainer::name_of(const Expr& function) const {
  auto* variable = std::get_if<expr::Variable>(&function.node);
  if (!variable) return "the function";
  std::string text = quote(function.span);
  std::string_view name = variable->value->name;
  if (text.ends_with(name)) return fmt::format("`{}`", text);
  return name == "get" || name == "set" ? "indexing" : fmt::format("`{}`", name);
}

Type* Explainer::contents_of_ref(Type* type) {
  type = store_.expand(type);
  bool is_ref = type->constructor && type->constructor->name == "ref" && type->parts.size() == 1;
  return is_ref ? type->parts[0] : nullptr;
}

std::string Explainer::headline(const Expr& actual, const Expected& expected) {
  std::string has = printer_.type(actual.type);
  std::string wanted = printer_.type(expected.type);
  switch (expected.reason) {
    case Reason::none: break;
    case Reason::annotation:
      return fmt::format("this has type `{}`, but the annotation says `{}`", has, wanted);
    case Reason::argument:
      return fmt::format("this has type `{}`, but {} expects `{}`", has, name_of(*expected.function), wanted);
    case Reason::component:
      return fmt::format("this has type `{}`, but `{}` holds `{}`", has, expected.name, wanted);
    case Reason::condition:
      return fmt::format("this has type `{}`, but the condition of `{}` must be `bool`", has, expected.name);
    case Reason::branch:
      return fmt::format("this branch has type `{}`, but an earlier one has type `{}`", has, wanted);
    case Reason::element:
      return fmt::format("this element has type `{}`, but an earlier one has type `{}`", has, wanted);
    case Reason::no_else:
      return fmt::format("this has type `{}`, but an `if` with no `else` must give `unit`", has);
    case Reason::loop_bound:
      return fmt::format("this has type `{}`, but the bounds of `for` must be `int`", has);
  }
  return fmt::format("this has type `{}`, but `{}` is expected here", has, wanted);
}

void Explainer::explain_abbreviation(Rejection& rejection, Type* type) {
  Type* expanded = store_.expand(type);
  if (expanded == resolved(type) || expanded->constructor == types_.format6) return;
  std::string name = printer_.type(type);
  std::string meaning = printer_.type(expanded);
  if (name != meaning) rejection.detail(fmt::format("`{}` stands for `{}`", name, meaning));
}

void Explainer::explain_clash(Rejection& rejection, Type* actual, Type* expected, const Clash& clash) {
  std::string left = printer_.type(clash.left);
  std::string right = printer_.type(clash.right);
  if (clash.kind == Clash::Kind::occurs) {
    rejection.detail(fmt::format("`{}` would have to be `{}`, and no type can contain itself", left, right));
    return;
  }
  if (clash.kind == Clash::Kind::escape) {
    rejection.detail(fmt::format("the type `{}` would be used outside the scope of its declaration", right));
    return;
  }
  explain_abbreviation(rejection, actual);
  explain_abbreviation(rejection, expected);
  const TypeConstructor* first = clash.left->constructor;
  const TypeConstructor* second = clash.right->constructor;
  if (first && second && first->name == second->name && first->path == second->path) {
    rejection.detail(fmt::format("two different types are called `{}`", first->name))
        .note(first->span, "one is declared here")
        .note(second->span, "the other is declared here");
  } else if (const Tag* tag = clash.left->row && clash.right->row
                                  ? conflicting_tag(*clash.left->row, *clash.right->row)
                                  : nullptr) {
    bool is_in_both = clash.left->row->find(tag->name) && clash.right->row->find(tag->name);
    rejection.detail(fmt::format("only one of them {} {}",
                                 is_in_both ? "gives a payload to" : "allows the tag", tag->name));
  } else if (clash.left->kind == Type::Kind::arrow && clash.right->kind == Type::Kind::arrow) {
    rejection.detail(clash.left->label == clash.right->label
                         ? "their results borrow from different parameters"
                         : "their parameters have different labels, or are in a different order");
  } else if (clash.left != store_.expand(actual) && clash.right != store_.expand(expected)) {
    rejection.detail(fmt::format("they differ where one has `{}` and the other `{}`", left, right));
  }
  for (const TypeConstructor* type : {first, second}) {
    if (type && type->owner && type->kind == TypeConstructor::Kind::abstract &&
        sources_.is_users(type->span)) {
      rejection.note(type->span,
                     fmt::format("`{}` is abstract: this signature hides what it is", printer_.name(type)));
      break;
    }
  }
}

Rejection Explainer::expression_mismatch(const Expr& actual, const Expected& expected, const Clash& clash) {
  Rejection rejection(Code::type, actual.span, headline(actual, expected));
  explain_clash(rejection, actual.type, expected.type, clash);
  if (std::string hint = guess(actual, expected); !hint.empty() && clash.kind != Clash::Kind::escape) {
    rejection.hint(hint);
  } else if (auto* callee =
                 expected.function ? std::get_if<expr::Variable>(&expected.function->node) : nullptr) {
    rejection.detail(Printer(printer_).value(*callee->value));
  }
  if (expected.reason == Reason::annotation) rejection.note(expected.origin, "the annotation");
  if (expected.reason == Reason::branch) rejection.note(expected.origin, "the earlier branch");
  if (expected.reason == Reason::element) rejection.note(expected.origin, "the earlier element");
  return rejection;
}

Rejection Explainer::pattern_mismatch(Span span, Type* actual, Type* expected, const Clash& clash) {
  std::string matches = printer_.type(actual);
  Rejection rejection = type_error(span, "this pattern is for `{}`, but the value has type `{}`", matches,
                                   printer_.type(expected));
  explain_clash(rejection, actual, expected, clash);
  if (store_.expand(expected)->kind == Type::Kind::arrow) {
    rejection.hint("the value is a function: is it missing an argument?");
  } else if (contents_of_ref(expected)) {
    rejection.hint("the value is a `ref`: read it with `!`");
  } else if (is(actual, types_.unit)) {
    rejection.hint("to drop a result, write `let _ = ...` or `ignore (...)`");
  }
  return rejection;
}

Rejection Explainer::too_many_arguments(const Expr& function, Span call, size_t accepted, size_t given,
                                        Span previous, Span extra) {
  std::string type = printer_.type(function.type);
  Rejection rejection =
      accepted == 0 ? type_error(function.span,
                                 "this has type `{}`: it is not a function, so it takes no arguments", type)
                    : type_error(call, "{} takes {}, but is given {}", name_of(function),
                                 counted(accepted, "argument"), given)
                          .detail(fmt::format("its type is `{}`", type));
  Type* first = store_.expand(function.type);
  if (sources_.position({previous.file, previous.end, previous.end}).line < sources_.position(extra).line) {
    rejection.hint(fmt::format("is a `;` missing after `{}`?", quote(cover(function.span, previous))));
  } else if (accepted == 0 && is(first, types_.array)) {
    rejection.hint(fmt::format("an array is indexed like this: `{}.(i)`", quote(function.span)));
  } else if (accepted == 0 && is(first, types_.string)) {
    rejection.hint("`^` joins strings, and `s.[i]` indexes one");
  } else if (accepted == 1 && first->kind == Type::Kind::arrow &&
             store_.expand(first->parts[0])->kind == Type::Kind::tuple) {
    rejection.hint(
        fmt::format("it takes a tuple: `{} ({}, {})`", quote(function.span), quote(previous), quote(extra)));
  } else if (accepted > 0) {
    rejection.hint(
        fmt::format("a call that is an argument needs parentheses: `({})`", quote(cover(previous, call))));
  }
  return rejection.note(accepted > 0 ? extra : Span{}, "this argument is one too many");
}

bool Explainer::fits_later_parameter(Type* argument, const Expected& expected) {
  bool is_later = false;
  for (Type* rest = store_.expand(expected.function->type); rest->kind == Type::Kind::arrow;
       rest = store_.expand(rest->parts[1])) {
    Type* parameter = resolved(rest->parts[0]);
    if (is_later && parameter->kind != Type::Kind::variable && resembles(store_, parameter, argument))
      return true;
    is_later |= parameter == resolved(expected.type);
  }
  return false;
}

std::string Explainer::guess(const Expr& actual, const Expected& expected) {
  for (auto guesser : {&Explainer::guess_arithmetic, &Explainer::guess_operator, &Explainer::guess_arguments,
                       &Explainer::guess_wrapper, &Explainer::guess_conversion}) {
    if (std::string hint = (this->*guesser)(actual, expected); !hint.empty()) return hint;
  }
  if (expected.function && fits_later_parameter(actual.type, expected))
    return "are the arguments in the right order?";
  if (expected.reason == Reason::no_else) return "add an `else` branch of the same type";
  auto* branch = std::get_if<expr::If>(&actual.node);
  if (branch && !branch->else_branch) return "an `if` with no `else` gives `unit`: add an `else` branch";
  if (expected.reason == Reason::element)
    return "all elements have one type: to mix types, use a tuple or a variant";
  return "";
}

std::string Explainer::guess_arithmetic(const Expr& actual, const Expected& expected) {
  std::string_view outer = library_name(expected.function, sources_);
  std::string_view inner = callee_name(actual, sources_);
  if (is(actual.type, types_.integer) && is(expected.type, types_.floating)) {
    if (const Constant* literal = literal_of(actual))
      return fmt::format("write it as a float: `{}.`", literal->integer);
    if (is_int_operator(inner)) return fmt::format("`{0}` is for `int`; for `float`, use `{0}.`", inner);
    std::string conversion = fmt::format("convert it with `float_of_int {}`", operand(actual));
    if (!is_float_operator(outer)) return conversion;
    return fmt::format("`{}` is for `float`; for `int`, use `{}`, or {}", outer, outer[0], conversion);
  }
  if (is(actual.type, types_.floating) && is(expected.type, types_.integer)) {
    if (is_int_operator(outer)) return fmt::format("`{0}` is for `int`; for `float`, use `{0}.`", outer);
    if (outer == "~-") return "`-` is for `int`; for `float`, use `-.`";
    if (outer == "abs") return "`abs` is for `int`; for `float`, use `abs_float`";
    if (outer == "mod") return "`mod` is for `int`; for `float`, use `Float.rem`";
    if (outer.ends_with("_int"))
      return fmt::format("for `float`, use `{}float`", outer.substr(0, outer.size() - 3));
    if (is_float_operator(inner))
      return fmt::format("`{}` is for `float`; for `int`, use `{}`", inner, inner[0]);
    if (literal_of(actual)) return "write an `int` without the `.`, or convert with `int_of_float`";
    return fmt::format("convert it with `int_of_float {}`", operand(actual));
  }
  return "";
}

std::string Explainer::guess_operator(const Expr& actual, const Expected& expected) {
  std::string_view outer = library_name(expected.function, sources_);
  std::string_view inner = callee_name(actual, sources_);
  if (outer == "+" && is(actual.type, types_.string)) return "strings are joined with `^`";
  if ((outer == "+" || outer == "^") && is(actual.type, types_.list)) return "lists are joined with `@`";
  if (outer == "@" && is(actual.type, types_.string)) return "strings are joined with `^`";
  if (outer == "@" && !is(actual.type, types_.list))
    return "`@` joins two lists; one element goes in front with `::`";
  if (outer == "-" && store_.expand(actual.type)->kind == Type::Kind::arrow) {
    return fmt::format("a negative argument needs parentheses: `{} (-...)`", quote(actual.span));
  }
  if (outer == "!" && is(actual.type, types_.boolean))
    return "`!` reads a `ref`; the opposite of a `bool` is `not`";
  if (outer == "!" && !contents_of_ref(actual.type))
    return "`!` reads a `ref`, and this is not one: drop the `!`";
  if ((outer == ":=" || outer == "incr" || outer == "decr") && contents_of_ref(expected.type) &&
      !contents_of_ref(actual.type)) {
    if (std::holds_alternative<expr::GetField>(actual.node) || inner == "get")
      return "a field or an element is assigned with `<-`";
    if (inner == "!") return "drop the `!`: it is the `ref` itself that is changed";
    return fmt::format("only a `ref` can change: define it as `let {} = ref ...`", quote(actual.span));
  }
  if (inner == "=" && is(expected.type, types_.unit))
    return "`=` compares; `:=` assigns to a `ref`, and `<-` to a field or an element";
  if (expected.reason == Reason::condition && is(actual.type, types_.integer)) {
    return fmt::format("a number is not a truth value: write `{} <> 0`", operand(actual));
  }
  if (expected.name == "::" && is(expected.type, types_.list) && !is(actual.type, types_.list)) {
    return fmt::format("the right of `::` is a list; to add at the end, write `... @ [{}]`",
                       quote(actual.span));
  }
  if (outer == "get" && is(actual.type, types_.list))
    return "a list has no indexing: use `List.nth`, or an array `[| ... |]`";
  if (outer == "get" && is(actual.type, types_.string) && is(expected.type, types_.array))
    return "a string is indexed with `s.[i]`";
  if (outer == "get" && is(actual.type, types_.array) && is(expected.type, types_.string))
    return "an array is indexed with `a.(i)`";
  return "";
}

std::string Explainer::guess_arguments(const Expr& actual, const Expected& expected) {
  Type* wanted = store_.expand(expected.type);
  Type* result = store_.expand(actual.type);
  if (auto* tuple = std::get_if<expr::Tuple>(&actual.node);
      tuple && resembles(store_, result->parts[0], wanted)) {
    if (expected.reason != Reason::argument)
      return "`,` makes a tuple; elements and statements are separated by `;`";
    std::string call = quote(expected.function->span);
    for (const Expr* item : tuple->items) call += " " + operand(*item);
    return fmt::format("arguments are separated by spaces, not commas: `{}`", call);
  }
  if (std::holds_alternative<expr::Function>(actual.node) || wanted->kind == Type::Kind::variable) return "";
  std::vector<Type*> missing;
  while (result->kind == Type::Kind::arrow && missing.size() < 10) {
    if (result->label.kind != Label::Kind::optional) missing.push_back(result->parts[0]);
    result = store_.expand(result->parts[1]);
    if (missing.empty() || !resembles(store_, result, wanted)) continue;
    if (missing.size() == 1 && is(missing[0], types_.unit)) {
      return fmt::format("this is a function: call it with `{} ()`", quote(actual.span));
    }
    if (missing.size() > 1)
      return fmt::format("this is a function that still needs {} arguments", missing.size());
    return fmt::format("this is a function that still needs an argument of type `{}`",
                       printer_.type(missing[0]));
  }
  return "";
}

std::string Explainer::guess_wrapper(const Expr& actual, const Expected& expected) {
  Type* has = store_.expand(actual.type);
  Type* wanted = store_.expand(expected.type);
  if (wanted->kind == Type::Kind::variable || has->kind == Type::Kind::variable) return "";
  if (Type* contents = contents_of_ref(has); contents && resembles(store_, contents, wanted)) {
    return fmt::format("this is a `ref`: read it with `!{}`", operand(actual));
  }
  if (Type* contents = contents_of_ref(wanted); contents && resembles(store_, contents, has)) {
    std::string_view outer = library_name(expected.function, sources_);
    if (outer == "=") return "to assign to a `ref`, use `:=`; to compare what it holds, read it with `!`";
    if (outer.starts_with('<') || outer.starts_with('>'))
      return "the other operand is a `ref`: read it with `!`";
    return fmt::format("make a `ref` with `ref {}`", operand(actual));
  }
  if (is(has, types_.option) && resembles(store_, has->parts[0], wanted)) {
    return "an option may be `None`: take it apart with `match ... with Some x -> ... | None -> ...`";
  }
  if (is(wanted, types_.option) && resembles(store_, wanted->parts[0], has)) {
    return fmt::format("wrap it: `Some {}`", operand(actual));
  }
  if (is(wanted, types_.list) && is(has, types_.array))
    return "a list is written `[a; b]`; `Array.to_list` converts an array";
  if (is(wanted, types_.array) && is(has, types_.list))
    return "an array is written `[|a; b|]`; `Array.of_list` converts a list";
  if (is(wanted, types_.list) && resembles(store_, wanted->parts[0], has) && has->kind != Type::Kind::arrow) {
    return fmt::format("a list of one element is written `[{}]`", quote(actual.span));
  }
  return "";
}

std::string Explainer::guess_conversion(const Expr& actual, const Expected& expected) {
  const Constant* literal = literal_of(actual);
  if (is(expected.type, types_.format6) && is(actual.type, types_.string)) {
    return fmt::format("a format must be a literal: write `\"%s\" {}`", operand(actual));
  }
  if (literal && is(expected.type, types_.character) && literal->string.size() == 1) {
    return "a character is written in single quotes, as in `'a'`";
  }
  if (literal && is(expected.type, types_.string) && is(actual.type, types_.character)) {
    return "a string is written in double quotes, as in `\"a\"`";
  }
  if (is(expected.type, types_.unit) && expected.reason != Reason::no_else && !literal) {
    return fmt::format("to drop a result, write `ignore {}`", operand(actual));
  }
  struct Conversion {
    const TypeConstructor *from, *to;
    std::string_view function;
  };
  for (auto [from, to, function] : {Conversion{types_.integer, types_.string, "string_of_int"},
                                    {types_.floating, types_.string, "string_of_float"},
                                    {types_.boolean, types_.string, "string_of_bool"},
                                    {types_.character, types_.string, "String.make 1"},
                                    {types_.string, types_.integer, "int_of_string"},
                                    {types_.string, types_.floating, "float_of_string"},
                                    {types_.character, types_.integer, "Char.code"},
                                    {types_.integer, types_.character, "Char.chr"},
                                    {types_.bytes, types_.string, "Bytes.to_string"},
                                    {types_.string, types_.bytes, "Bytes.of_string"},
                                    {types_.integer, types_.int64, "Int64.of_int"},
                                    {types_.integer, types_.int32, "Int32.of_int"}}) {
    if (is(actual.type, from) && is(expected.type, to) && (!literal || from != types_.string)) {
      return fmt::format("convert it with `{} {}`", function, operand(actual));
    }
  }
  return "";
}

}  // namespace miser::typing
