#include "frontend/closures/find_captures.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/cases.h"

namespace miser::core {
namespace {

struct CaptureSearch {
  Program& program;
  const FunctionUses& uses;
  Table<FunctionId, Captures> captures{program.functions.size()};

  Table<FunctionId, Captures> run() && {
    for (FunctionId function : program.outermost_functions()) walk(program[function].body, function);
    // Whoever uses a function must lend it what it captures.
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (const Occurrence& occurrence : uses.occurrences) {
        FunctionId used = uses.function_in(occurrence.expr);
        if (!used || used == occurrence.inside) continue;
        const Expr& expr = program[occurrence.expr];
        for (auto [variable, capture] : captures[used]) {
          if (expr.as<Use>() && !program[expr.as<Use>()->variable].name.empty()) capture.span = expr.span;
          has_changed |= add(variable, occurrence.inside, capture);
        }
      }
    }
    return std::move(captures);
  }

  bool add(VariableId id, FunctionId inside, Capture capture) {
    const Variable& variable = program[id];
    if (uses.owners[id] == inside) return false;
    if (!variable.is_mutable && variable.marked_arrows == 0 && !program.is_restricted(variable.type))
      return false;
    auto [known, is_new] = captures[inside].try_emplace(id, capture);
    if (capture.span.begin < known->second.span.begin) known->second.span = capture.span;
    bool was_mutable =
        std::exchange(known->second.is_mutable, known->second.is_mutable || capture.is_mutable);
    return is_new || was_mutable != known->second.is_mutable;
  }

  void add(const Place& place, FunctionId inside, bool is_mutable) {
    add(program.variable_of(place.root), inside, {program[place.root].span, is_mutable});
  }

  bool has_mutable_borrow(TypeId type) const {
    return std::ranges::any_of(llbc::borrows_in(type, program.mir.types), &llbc::Holding::is_mutable);
  }

  void walk(ExprId id, FunctionId inside) {
    const Expr& expr = program[id];
    match(
        expr.node, [&](const Use& use) { add(use.variable, inside, {expr.span}); },
        [&](const Lambda& lambda) { inside = lambda.function; },
        [&](const Access& access) {
          using enum Access::Kind;
          bool takes = access.kind == use || access.kind == exchange || access.kind == lend;
          add(access.place, inside,
              takes ? has_mutable_borrow(expr.type) : access.kind == write || access.kind == reassign);
        },
        [&](const Take& take) {
          for (const std::optional<Place>& place : take.places) {
            if (place)
              add(*place, inside, !take.only_looks && has_mutable_borrow(program[take.variable].type));
          }
        },
        [](const auto&) {});
    for_each_child(program, id, [&](ExprId child) { walk(child, inside); });
  }
};

struct CaptureCheck {
  const Program& program;
  const FunctionUses& uses;
  const Table<FunctionId, Captures>& captures;
  std::map<Span, Diagnostic> errors;  // Some code has been copied.
  std::set<std::pair<ExprId, VariableId>> claimed;

  void check(const Occurrence& occurrence) {
    const Expr& expr = program[occurrence.expr];
    const Variable* name = expr.as<Use>() ? &program[expr.as<Use>()->variable] : nullptr;
    if (name && name->marked_arrows > 0) {
      claim(expr.as<Use>()->variable, occurrence);
      if (is_allowed(occurrence, name->marked_arrows)) return;
      return reject(
          Code::borrow_type, expr.span, occurrence, name->marked_arrows,
          fmt::format("`{}` is marked `&fun`, so it can only be called in full or passed on", name->name));
    }
    FunctionId function = uses.function_in(occurrence.expr);
    if (!function || captures[function].empty()) return;
    for (const auto& [variable, capture] : captures[function]) {
      if (program[variable].marked_arrows > 0) claim(variable, occurrence);
    }
    size_t arity = program[function].parameters.size();
    if (is_allowed(occurrence, arity)) return;
    auto [id, first] = *std::ranges::min_element(captures[function], {},
                                                 [](const auto& each) { return each.second.span.begin; });
    const Variable& variable = program[id];
    bool is_named = name && !name->name.empty();
    Span span = is_named ? expr.span : first.span;
    std::string who = is_named ? fmt::format("`{}` may be kept here, so it", name->name)
                               : "a function or `lazy` that may be kept";
    reject(variable.is_mutable ? Code::mutable_capture : Code::borrow_type, span, occurrence, arity,
           fmt::format("{} cannot use `{}`, {}", who, variable.name, sort_of(variable)));
    if (errors.at(span).notes.size() == 1 && variable.span.file)
      errors.at(span).note(variable.span, "declared here");
  }

  bool is_allowed(const Occurrence& occurrence, size_t arity) const {
    return uses.arguments_given(occurrence) >= arity && !is_unmarked(occurrence);
  }

  bool is_unmarked(const Occurrence& occurrence) const {
    if (occurrence.argument < 0) return false;
    const std::vector<bool>& unmarked = program[occurrence.call].as<Apply>()->is_unmarked;
    return !unmarked.empty() && unmarked[occurrence.argument];
  }

  // A marked parameter is like a `&mut`: one call can be given it only once.
  void claim(VariableId marked, const Occurrence& occurrence) {
    if (!occurrence.call || claimed.emplace(occurrence.call, marked).second) return;
    Span span = program[occurrence.call].span;
    Diagnostic error{
        Severity::error, Code::borrow_conflict, span,
        fmt::format("this call is given `{}` twice, and a `&fun` is like a `&mut`", program[marked].name)};
    errors.emplace(span, error.hint("give it once, and let the callee call it twice"));
  }

  std::string_view sort_of(const Variable& variable) const {
    if (variable.is_mutable) return "a mutable variable from outside it";
    if (variable.marked_arrows > 0) return "which is marked `&fun`";
    return program.holds_borrow(variable.type) ? "which holds a borrow" : "which is owned";
  }

  void reject(Code code, Span span, const Occurrence& occurrence, size_t arity, std::string message) {
    Diagnostic error{Severity::error, code, span, std::move(message)};
    bool is_short = uses.arguments_given(occurrence) > 0 && !is_unmarked(occurrence);
    error.note(program[occurrence.call ? occurrence.call : occurrence.expr].span,
               is_short ? fmt::format("this may give it fewer than its {} arguments", arity)
                        : "from here it could outlive the frame");
    error.hint(fmt::format(
        "call it in full, or give it in a full call for a parameter declared as `(f : &fun (a -> b))`{}",
        code == Code::mutable_capture ? "; or else use a `ref`" : ""));
    errors.emplace(span, std::move(error));
  }
};

}  // namespace

Table<FunctionId, Captures> find_captures(Program& program, const FunctionUses& uses) {
  return CaptureSearch{program, uses}.run();
}

bool check_captures(const Program& program, const FunctionUses& uses,
                    const Table<FunctionId, Captures>& captures, Diagnostics& diagnostics) {
  CaptureCheck check{program, uses, captures};
  for (const Occurrence& occurrence : uses.occurrences) check.check(occurrence);
  for (auto& [span, error] : check.errors) diagnostics.add(error);
  return check.errors.empty();
}

}  // namespace miser::core
