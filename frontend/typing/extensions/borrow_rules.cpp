// The rules of borrows and owned types that need whole types, and so wait until inference has ended. Those
// about what a use of a variable does (a capture, a move, a partial call) are in frontend/closures/ and
// frontend/lower/.
#include <algorithm>
#include <unordered_set>

#include "frontend/matching/pattern_walk.h"
#include "frontend/typing/extensions/borrows.h"
#include "frontend/typing/extensions/places.h"
#include "frontend/typing/extensions/restricted.h"

namespace miser::typing {
namespace {

bool is_constant(const Pattern& pattern) {
  const auto* construct = std::get_if<pattern::Construct>(&pattern.node);
  return (construct && construct->arguments.empty()) || holds<pattern::Literal, pattern::Range>(pattern.node);
}

class Rules {
 public:
  explicit Rules(const Context& cx)
      : unit_(cx.unit), notes_(cx.borrow_notes), store_(cx.store), sources_(cx.sources) {}

  void run() {
    for (const Expr& expr : unit_.all_exprs) note_primitive(expr);
    for (auto [type, span] : notes_.annotations) check(type, span);
    for (auto [span, is_placed] : notes_.is_mark_placed) {
      if (!is_placed)
        reject(span, "`&fun` can only be the whole type of a parameter, of a named function or in a `val`",
               "as in `let each (f : &fun (int -> unit)) = ...`");
    }
    for (const Expr& expr : unit_.all_exprs) check(expr);
    for (const Pattern& pattern : unit_.all_patterns) check(pattern);
    for (const Item& item : unit_.all_items) {
      if (const auto* let = std::get_if<item::Let>(&item.node))
        check(let->group, "at the top level of a module");
    }
    if (first_) throw *first_;
  }

 private:
  void reject(Span span, std::string message, std::string hint) {
    if (first_ && std::pair(first_->diagnostic.span.file, first_->diagnostic.span.begin) <=
                      std::pair(span.file, span.begin))
      return;
    first_.emplace(Code::borrow_type, span, std::move(message));
    first_->hint(std::move(hint));
  }

  std::string show(Type* type) const { return Printer(unit_.name + ".").type(type); }
  bool holds_borrow(Type* type) { return !borrows_in(store_, type).empty(); }

  // ---- Types ----

  struct Problem {
    std::string message;
    const char* hint;
  };

  void check(Type* type, Span span) {
    if (const std::optional<Problem>& problem = malformation(type))
      reject(span, problem->message, problem->hint);
  }

  const std::optional<Problem>& malformation(Type* type) {
    auto [known, is_new] = malformations_.try_emplace(resolved(type));
    std::optional<Problem>& problem = known->second;
    if (!is_new) return problem;
    type = store_.expand(type);
    if (type->row) return problem;  // A payload is checked where it is built.
    for (size_t index = 0; index < type->parts.size(); ++index) {
      if (!problem) problem = malformation(type->parts[index]);
      if (!problem && is_restricted(store_, type->parts[index])) problem = why_not_part(type, index);
    }
    return problem;
  }

  std::optional<Problem> why_not_part(Type* whole, size_t index) {
    Type* part = whole->parts[index];
    const Predefined& predefined = store_.predefined();
    if (whole->label.is_optional() && part == whole->parts[0]) {
      return Problem{"an optional argument cannot be a borrow or an owned value",
                     "take an option, as in `~(r : (&int) option)`"};
    }
    const TypeConstructor* declared = whole->constructor;
    if (!declared || declared == predefined.option || declared->is_borrow) return {};
    bool takes_owned = declared == predefined.array ||
                       (index < declared->parameters.size() && may_be_owned(declared->parameters[index]));
    if (takes_owned && !holds_borrow(part)) return {};
    return Problem{
        fmt::format("`{}` is not a type: `{}` {}, so it cannot be a parameter of `{}`", show(whole),
                    show(part), holds_borrow(part) ? "holds a borrow" : "is owned", declared->name),
        holds_borrow(part) ? "borrow the whole, as in `&(int list)`, or put the borrows in a tuple, an "
                             "option or a type with a region"
                           : "an owned type needs a parameter declared as `''a`, like those of `Owned`"};
  }

  // ---- Expressions ----

  // These never copy their elements, so in a full application those may be owned.
  void note_primitive(const Expr& expr) {
    const auto* call = std::get_if<expr::Apply>(&expr.node);
    if (!call || !named_value(*call->function)) return;
    const Value& value = *named_value(*call->function);
    if (call->arguments.size() == 2 && is_from_library(value, sources_, "borrow.ml"))
      exchanges_.insert(call->function);
    bool is_careful =
        call->arguments.size() == 2 && value.name == "init" && is_from_library(value, sources_, "array.ml");
    if (is_careful || as_primitive(expr, "%array_get", 2) || as_primitive(expr, "%array_set", 3) ||
        as_primitive(expr, "%length", 1)) {
      primitives_.insert(call->function);
    }
  }

  void check(const Expr& expr) {
    if (std::optional<PlaceUpdate> update = as_update(expr))
      require_no_shared_borrow(update->step, expr.span);
    match(
        expr.node,
        [&](const expr::Variable& use) {
          if (primitive_of(expr) == "%inject") check_injection(store_.expand(expr.type)->parts[0], expr.span);
          // `Borrow` has `''a` for `'a`, though it could not be written with one. In full it takes borrows
          // too.
          if (is_from_library(*use.value, sources_, "borrow.ml")) primitives_.insert(&expr);
          if (!exchanges_.contains(&expr) ||
              !holds_borrow(store_.expand(store_.expand(expr.type)->parts[0])->parts[0]))
            check_instance(use.value->name, use.value->type, expr);
        },
        [&](const expr::GetField& get) {
          if (!get.field->quantified.empty()) check_instance(get.field->name, get.field->type, expr);
        },
        [&](const expr::Construct& node) { check_own_variables(node, expr); },
        [&](const expr::SetField& set) {
          require_no_shared_borrow({PlaceStep::Kind::field, set.record}, expr.span);
        },
        [&](const expr::Borrow& borrow) {
          if (borrow.is_mutable) require_writable(*borrow.place, expr.span);
        },
        [&](const expr::Function& function) { check_signature(function); },
        [&](const expr::Format&) { check_format(expr); },
        [&](const expr::Inject& inject) { check_injection(inject.value->type, expr.span); },
        [&](const expr::Let& let) {
          for (const BindingGroup& group : let.groups) {
            if (group.is_recursive) check(group, "by `let rec`");
          }
        },
        [](const auto&) {});
    check(expr.type, expr.span);
  }

  void check_instance(std::string_view name, Type* scheme, const Expr& use) {
    if (auto problem = why_not_instance(store_, scheme, use.type, primitives_.contains(&use))) {
      reject(use.span,
             fmt::format("`{}` cannot be used at this type: {}\npolymorphic code is free to copy "
                         "its values, and to keep them",
                         name, *problem),
             "code for owned values is annotated with `''a`, as in `let first (a : ''a) (_ : ''b) = a`, and "
             "code for borrows with `&''a`");
    }
  }

  // A tag, or a constructor of a GADT, has variables that need not show in the type that it builds.
  void check_own_variables(const expr::Construct& node, const Expr& expr) {
    const Constructor& constructor = *node.constructor;
    if (!constructor.is_tag && constructor.variables.empty()) return;
    std::vector<Type*> declared;
    std::vector<Type*> given;
    for (size_t index = 0; !constructor.inline_record && index < node.arguments.size(); ++index) {
      declared.push_back(constructor.arguments[index]);
      given.push_back(node.arguments[index]->type);
    }
    if (constructor.result) {
      declared.push_back(constructor.result);
      given.push_back(expr.type);
    }
    if (auto problem = why_not_instance(store_, store_.tuple(declared), store_.tuple(given), false))
      reject(
          expr.span, fmt::format("`{}` cannot be used at this type: {}", constructor.name, *problem),
          "use an ordinary variant: `type ''a box = Box of ''a [@@owned]`, or `type 'r at = At of &'r int`");
  }

  void check_injection(Type* type, Span span) {
    if (!borrows_in(store_, type).empty()) {
      throw Rejection(Code::dispatch_type, span,
                      "a `dyn` cannot hold a borrow, as it could outlive what is borrowed")
          .hint("give it the value: `dyn !r`");
    }
    if (is_restricted(store_, type))
      reject(span, "a `dyn` cannot hold an owned value, as it can be copied",
             "take the value apart, and give it the ordinary parts");
  }

  void check_format(const Expr& format) {
    for (Type* rest = store_.expand(store_.expand(format.type)->parts[0]); is_arrow(rest);
         rest = store_.expand(rest->parts[1])) {
      if (is_restricted(store_, rest->parts[0]))
        reject(format.span, "`%a` cannot print a borrow or an owned value",
               "call the printer yourself, as in `print out (&x)`");
    }
  }

  void check_signature(const expr::Function& function) {
    auto is_declared = [&](const void* node, Type* type) {
      auto declared = notes_.declared.find(node);
      return borrows_in(store_, type).size() == (declared == notes_.declared.end() ? 0 : declared->second);
    };
    for (const Parameter& parameter : function.parameters) {
      if (is_declared(parameter.pattern, parameter.type)) continue;
      reject(parameter.pattern->span, "this parameter holds a borrow, so it must be annotated",
             fmt::format("its type is `{}`", show(parameter.type)));
    }
    if (is_declared(function.body, function.body->type)) return;
    reject(function.body->span, "this result holds a borrow, so the function must declare it",
           fmt::format("write `: {}` after the parameters", show(function.body->type)));
  }

  void require_writable(const Expr& place, Span span) {
    std::optional<PlaceStep> step = last_step(place);
    if (!step) {
      const Value& variable = *std::get<expr::Variable>(place.node).value;
      if (variable.is_mutable) return;
      return reject(
          span,
          fmt::format("`{}` cannot be borrowed mutably, as it is not a mutable variable", variable.name),
          fmt::format("declare it with `let mutable {} = ...`", variable.name));
    }
    if (step->field && (!step->field->is_mutable || step->field->record->is_private)) {
      reject(span,
             fmt::format("the field `{}` cannot be borrowed mutably, as it is {}", step->field->name,
                         step->field->is_mutable ? "private" : "not `mutable`"),
             "borrow it with `&`, or change its declaration");
    }
    require_no_shared_borrow(*step, span);
  }

  void require_no_shared_borrow(PlaceStep last, Span span) {
    for (std::optional<PlaceStep> step = last; step; step = last_step(*step->base)) {
      if (step->kind != PlaceStep::Kind::target || is_mutable_borrow(store_, step->base->type)) continue;
      reject(span,
             fmt::format("this would write through a shared borrow, of type `{}`", show(step->base->type)),
             may_be_owned(store_.expand(store_.expand(step->base->type)->parts[0]))
                 ? "only a `&mut` allows that; to lend one from a `''a option`, declare an `[@@owned]` "
                   "variant in its place"
                 : "only a `&mut` allows that");
    }
  }

  // ---- Patterns ----

  void check(const BindingGroup& group, std::string_view how) {
    for (const Binding& binding : group.bindings) {
      for (const Value* variable : matching::bound_variables(*binding.pattern)) {
        if (!is_restricted(store_, variable->type)) continue;
        reject(
            variable->span,
            fmt::format("`{}` cannot be bound {}, as its type `{}` {}", variable->name, how,
                        show(variable->type), holds_borrow(variable->type) ? "holds a borrow" : "is owned"),
            "bind it with a plain `let ... in`, as in `let () = let x = ... in ...`");
      }
    }
  }

  bool lends_mutably(const Pattern& pattern) {
    const auto* tuple = std::get_if<pattern::Tuple>(&pattern.node);
    const auto* some = std::get_if<pattern::Construct>(&pattern.node);
    return (tuple || some) &&
           std::ranges::any_of(tuple ? tuple->items : some->arguments,
                               [&](const Pattern* part) { return is_mutable_borrow(store_, part->type); });
  }

  // Where there is no block, an inline record is only some of the variant's words.
  void refuse_named_inline_record(const Pattern& pattern) {
    if (!holds<pattern::Variable, pattern::Alias>(pattern.node)) return;
    Type* type = store_.expand(pattern.type);
    const TypeConstructor* record =
        store_.expand(is_borrow(store_, type) ? type->parts[0] : type)->constructor;
    if (!record || !record->inline_of || record->inline_of->type->regions.count == 0) return;
    reject(pattern.span, "the inline record of a type with a region cannot have a name",
           fmt::format("match its fields: `{} {{ {}; _ }}`", record->name, record->fields.front()->name));
  }

  void check(const Pattern& pattern) {
    refuse_named_inline_record(pattern);
    if (const auto* alias = std::get_if<pattern::Alias>(&pattern.node)) {
      if (is_restricted(store_, alias->value->type) && !matching::bound_variables(*alias->pattern).empty()) {
        reject(pattern.span,
               fmt::format("`{}` and the variables inside its pattern would be two ways to one value",
                           alias->value->name),
               "bind either the whole or its parts");
      }
    } else if (const auto* deref = std::get_if<pattern::Deref>(&pattern.node)) {
      Type* target = deref->pattern->type;
      if (may_be_constant(store_, target) && lends_mutably(*deref->pattern)) {
        reject(pattern.span,
               fmt::format("a `{}` may be a shared constant, so its parts cannot be borrowed mutably",
                           show(target)),
               "declare an `[@@owned]` variant in its place");
      }
      if (!is_restricted(store_, target) && !is_constant(*deref->pattern)) {
        reject(pattern.span,
               fmt::format("a pattern cannot take apart a `{}` through a borrow, as that type is not owned",
                           show(target)),
               "bind the borrow to a variable `r`, and match on `!r`");
      }
    }
    check(pattern.type, pattern.span);
  }

  const Unit& unit_;
  const BorrowNotes& notes_;
  TypeStore& store_;
  const Sources& sources_;
  std::unordered_set<const Expr*> primitives_;
  std::unordered_set<const Expr*> exchanges_;
  std::unordered_map<Type*, std::optional<Problem>> malformations_;
  std::optional<Rejection> first_;
};

}  // namespace

void check_borrow_rules(const Context& cx) { Rules(cx).run(); }

}  // namespace miser::typing
