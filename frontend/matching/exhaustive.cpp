#include "frontend/matching/exhaustive.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "frontend/matching/coverage.h"

namespace miser {
namespace {

using namespace typing;

bool is_catch_all(const Case& arm) {
  const Pattern::Node& node = arm.pattern->node;
  return !arm.guard &&
         (std::holds_alternative<pattern::Any>(node) || std::holds_alternative<pattern::Variable>(node));
}

struct MatchChecker {
  std::vector<Diagnostic> warnings;

  Diagnostic& warn(Code code, Span span, std::string message) {
    return warnings.emplace_back(Diagnostic{Severity::warning, code, span, std::move(message)});
  }

  void check_expr(const Expr& value) {
    if (auto* let = std::get_if<expr::Let>(&value.node)) {
      for (const BindingGroup& group : let->groups) check_group(group);
    } else if (auto* function = std::get_if<expr::Function>(&value.node)) {
      for (const Parameter& parameter : function->parameters) {
        check_alone(*parameter.pattern, parameter.pattern->span, "this parameter");
      }
    } else if (auto* match = std::get_if<expr::Match>(&value.node)) {
      check_cases(value.span, match->cases, match->handlers);
    } else if (auto* attempt = std::get_if<expr::Try>(&value.node)) {
      check_cases(value.span, {}, attempt->handlers);
    }
  }

  void check_group(const BindingGroup& group) {
    for (const Binding& binding : group.bindings) check_alone(*binding.pattern, binding.span, "this `let`");
  }

  void check_alone(const Pattern& pattern, Span span, std::string_view what) {
    if (is_catch_all({&pattern})) return;
    if (std::optional<std::string> missed = find_coverage({{&pattern}}).missed) {
      warn(Code::non_exhaustive, span, fmt::format("the pattern of {} does not match `{}`", what, *missed))
          .hint("such a value raises `Match_failure`; to handle it, use `match`");
    }
  }

  void check_cases(Span span, const std::vector<Case>& cases, const std::vector<Case>& handlers) {
    Coverage values = find_coverage(cases);
    if (values.missed && !cases.empty()) {
      Diagnostic& warning =
          warn(Code::non_exhaustive, span, fmt::format("no case matches `{}`", *values.missed));
      bool has_guard = std::any_of(cases.begin(), cases.end(), [](const Case& arm) { return arm.guard; });
      warning.hint(has_guard
                       ? "add a case for it: one with `when` does not count, since its guard may be false"
                       : "add a case for it, or such a value raises `Match_failure`");
    }

    // `| A | exception B -> e` is in both lists, and is unused only if neither needs it.
    std::unordered_set<const Expr*> settled;
    for (auto [arms, coverage] : {std::pair(&cases, values), {&handlers, find_coverage(handlers)}}) {
      for (size_t i = 0; i < arms->size(); ++i) {
        if (coverage.is_used[i]) settled.insert((*arms)[i].body);
      }
    }
    warn_unused(cases, settled);
    warn_unused(handlers, settled);
  }

  void warn_unused(const std::vector<Case>& cases, std::unordered_set<const Expr*>& settled) {
    const Pattern* catch_all = nullptr;
    for (const Case& arm : cases) {
      if (settled.insert(arm.body).second) {
        Diagnostic& warning = warn(Code::unused_case, arm.pattern->span,
                                   "this case is never chosen: earlier ones match all its values");
        if (catch_all) warning.note(catch_all->span, why_it_matches_all(*catch_all));
      }
      if (!catch_all && is_catch_all(arm)) catch_all = arm.pattern;
    }
  }

  static std::string why_it_matches_all(const Pattern& catch_all) {
    auto* variable = std::get_if<pattern::Variable>(&catch_all.node);
    if (!variable) return "this matches every value";
    return fmt::format("`{}` is a new variable here, so it matches every value; to compare, use `when`",
                       variable->value->name);
  }
};

}  // namespace

void check_matches(const Unit& unit, Diagnostics& diagnostics) {
  MatchChecker checker;
  for (const Item& item : unit.all_items) {
    if (auto* let = std::get_if<item::Let>(&item.node)) checker.check_group(let->group);
  }
  for (const Expr& value : unit.all_exprs) checker.check_expr(value);
  std::ranges::stable_sort(checker.warnings, {}, &Diagnostic::span);  // The nodes are in no useful order.
  for (Diagnostic& warning : checker.warnings) diagnostics.add(std::move(warning));
}

bool is_irrefutable(const Pattern& pattern) {
  Coverage coverage = find_coverage({{&pattern}});
  return coverage.is_complete && !coverage.missed;
}

}  // namespace miser
