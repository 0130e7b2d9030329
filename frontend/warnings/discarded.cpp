// OCaml's warnings 5 and 10, on the values that a program throws away.
#include <fmt/core.h>

#include "frontend/typing/types/printer.h"
#include "frontend/warnings/warnings.h"
#include "support/cases.h"

namespace miser::warnings {
namespace {

using syntax::ExprId;

// The `e` of `let ... in e` or `...; e`. False for any other expression.
ExprId last_part(const syntax::Tree& tree, ExprId id) {
  namespace written = syntax::expr;
  return match(
      tree[id].node, [](const written::Let& node) { return node.body; },
      [](const written::LetItem& node) { return node.body; },
      [](const written::Sequence& node) { return node.items.back(); },
      [](const written::Coerce& node) { return node.value; }, [](const auto&) { return ExprId(); });
}

// Where a warning about a whole statement goes.
Span place_of_value(const syntax::Tree& tree, ExprId id) {
  ExprId inner = id;
  while (const auto* annotated = tree.as<syntax::expr::Annotated>(inner)) inner = annotated->value;
  const auto* local = tree.as<syntax::expr::LetItem>(inner);
  bool is_open = local && tree.as<syntax::item::Open>(local->item);
  ExprId last = last_part(tree, inner);
  return last && !is_open ? place_of_value(tree, last) : tree[id].span;
}

// The expressions that may give this one its value. An annotation says that the type is meant, so it stays.
void find_outcomes(const syntax::Tree& tree, ExprId id, std::vector<ExprId>& outcomes) {
  const syntax::Expr::Node& node = tree[id].node;
  auto add_cases = [&](const std::vector<syntax::Case>& cases) {
    for (const syntax::Case& each : cases) find_outcomes(tree, each.body, outcomes);
  };
  if (ExprId last = last_part(tree, id)) {
    find_outcomes(tree, last, outcomes);
  } else if (const auto* choice = std::get_if<syntax::expr::If>(&node); choice && choice->else_branch) {
    find_outcomes(tree, choice->then_branch, outcomes);
    find_outcomes(tree, choice->else_branch, outcomes);
  } else if (const auto* matching = std::get_if<syntax::expr::Match>(&node)) {
    add_cases(matching->cases);
  } else if (const auto* attempt = std::get_if<syntax::expr::Try>(&node)) {
    find_outcomes(tree, attempt->body, outcomes);
    add_cases(attempt->cases);
  } else {
    outcomes.push_back(id);
  }
}

}  // namespace

void find_discarded_values(const typing::Unit& unit, typing::TypeStore& store, Diagnostics& found) {
  const syntax::Tree& tree = unit.implementation;
  for (const typing::Discarded& discarded : unit.discarded) {
    store.budget.working_on = discarded.typed->span;
    const typing::Type* type = store.expand(discarded.typed->type);
    // Every generic call gives a `dyn`, even one that is made for its effect.
    bool is_harmless = type->kind == typing::Type::Kind::variable ||
                       type->constructor == store.predefined().unit ||
                       type->constructor == store.predefined().dyn;
    if (is_harmless && !discarded.is_abstract) continue;
    auto shown = [&] { return typing::Printer(unit.name + ".").type(discarded.typed->type); };
    bool is_function = type->kind == typing::Type::Kind::arrow;
    std::vector<ExprId> outcomes;
    if (is_function) find_outcomes(tree, discarded.written, outcomes);
    bool is_explained = is_function;
    for (ExprId outcome : outcomes) {
      if (!syntax::holds<syntax::expr::Apply, syntax::expr::Index, syntax::expr::LetOperator>(
              tree[outcome].node)) {
        is_explained = false;
        continue;
      }
      found
          .warning(Code::partial_application, tree[outcome].span,
                   fmt::format("this call gives a function, which is thrown away\nits type is `{}`", shown()))
          .hint("an argument may be missing");
    }
    if (is_explained || !discarded.is_statement) continue;
    found
        .warning(Code::non_unit_statement, place_of_value(tree, discarded.written),
                 fmt::format("this statement has type `{}`, and its value is thrown away", shown()))
        .hint(is_function ? "a function does nothing until it is called, as in `f ()`"
                          : "if that is meant, write `ignore (...)`");
  }
}

}  // namespace miser::warnings
