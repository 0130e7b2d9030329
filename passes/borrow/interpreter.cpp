#include "passes/borrow/interpreter.h"

#include <fmt/core.h>

#include <algorithm>

#include "passes/borrow/explain.h"
#include "support/cases.h"
#include "support/internal_error.h"

namespace miser::borrow {
namespace {

using namespace llbc;
using Kind = Value::Kind;

Value& part_at(Value& value, const Path& path) {
  Value* part = &value;
  for (const Projection& next : path) part = &part->part(next.name);
  return *part;
}

void replace_bottoms(Value& value) {
  if (value.kind == Kind::bottom) value = {};
  for (Part& part : value.parts) replace_bottoms(part.value);
}

}  // namespace

void Interpreter::enter_function() {
  for (VariableId id : function_.variables.ids()) {
    if (function_.variables[id].kind == Variable::Kind::free) environment_.variables[id] = {};
  }
  for (const Input& input : function_.inputs) {
    LoanId loan = names_.loans.add({});
    bool is_mutable = holds_mutable_borrow(input.borrow.temporary);
    environment_.variables[input.lender] = Value::loan_of(loan, is_mutable, {});
    environment_.variables[input.borrow.temporary] = Value::borrow_of(loan, is_mutable, {});
  }
}

void Interpreter::run(StepId id) {
  step_ = id;
  std::map<VariableId, Value>& variables = environment_.variables;
  match(
      function_.steps[id].op, [&](const step::Reach& op) { access(op.place, Mode::find); },
      [&](const step::Read& op) { access(op.place, Mode::read); },
      [&](const step::Move& op) {
        *access(op.place, Mode::write).end = Value::bottom({Cause::Kind::move, id});
      },
      [&](const step::Lend& op) { lend(op); },
      [&](const step::Invent& op) {
        variables[op.temporary] = invented_borrow(holds_mutable_borrow(op.temporary));
      },
      [&](const step::Assign& op) { assign(op); },
      [&](const step::EndScopes& op) {
        for (auto next = variables.lower_bound(op.first);
             next != variables.end() && next->first < op.limit;) {
          VariableId ending = next++->first;
          if (function_.variables[ending].kind == Variable::Kind::scoped) end_scope(environment_, ending);
        }
      },
      [&](const step::Call& op) { call(op); }, [&](const step::Return& op) { leave(op); },
      [](const step::Receive&) {}, [](step::Diverge) {}, [](step::LoopHead) {}, [](step::Repeat) {});
}

void Interpreter::forget_all_but(const std::vector<VariableId>& live) {
  for (auto next = environment_.variables.begin(); next != environment_.variables.end();) {
    VariableId id = next++->first;
    if (function_.variables[id].borrows.empty() || std::binary_search(live.begin(), live.end(), id)) continue;
    make_anonymous(environment_, take(id), names_, block_);
  }
}

// ---- Places ----

Value& Interpreter::variable(VariableId id) {
  auto found = environment_.variables.find(id);
  require(found != environment_.variables.end(), "a step uses a variable that has no value");
  return found->second;
}

Value Interpreter::take(VariableId id) {
  Value value = std::move(variable(id));
  environment_.variables.erase(id);
  return value;
}

bool Interpreter::holds_mutable_borrow(VariableId temporary) const {
  return function_.variables[temporary].borrows.front().is_mutable;
}

Interpreter::Walk Interpreter::walk(const Place& place) {
  Walk walk{&variable(place.root), false};
  for (const Projection& next : place.path) {
    Value*& here = walk.end;
    if (here->is_loan()) walk.loans.insert({true, here->loan, here->is_mutable()});
    if (here->kind == Kind::shared_loan) here = &here->inner();
    if (here->kind == Kind::bottom || here->kind == Kind::mutable_loan || here->kind == Kind::shared_borrow)
      return walk;
    here = next.kind == Projection::Kind::target ? &here->inner() : &here->part(next.name);
  }
  walk.has_arrived = true;
  return walk;
}

// Ends the loans on the way to the place and inside it: a read only the mutable ones, a write all.
Interpreter::Walk Interpreter::access(const Place& place, Mode mode) {
  Walk found = walk(place);
  if (found.has_arrived) found.loans.merge(loans_in(*found.end));
  for (Item loan : found.loans) {
    bool conflicts = mode != Mode::find && (mode != Mode::read || loan.is_mutable);
    if (conflicts) end_loan(environment_, loan.loan, {Cause::Kind::access, step_});
  }

  found = walk(place);
  bool needs_value = !found.has_arrived || mode == Mode::read || mode == Mode::write;
  const Value* bottom = needs_value ? bottom_in(*found.end) : nullptr;
  if (!bottom) return found;
  report(place.root, bottom->cause);
  refill(place.root);
  return walk(place);
}

// ---- Steps ----

void Interpreter::lend(const step::Lend& lend) {
  bool is_mutable = holds_mutable_borrow(lend.temporary);
  Value& lender = *access(lend.place, is_mutable ? Mode::write : Mode::read).end;
  bool is_shared_already = lender.kind == Kind::shared_loan || lender.kind == Kind::shared_borrow;
  if (!is_shared_already) lender = Value::loan_of(names_.loans.add(step_), is_mutable, lender);
  environment_.variables[lend.temporary] = Value::borrow_of(lender.loan, is_mutable, {});
}

void Interpreter::assign(const step::Assign& assign) {
  environment_.variables.try_emplace(assign.place.root);
  Value& target = *access(assign.place, Mode::overwrite).end;
  make_anonymous(environment_, std::exchange(target, {}), names_, block_);
  const std::vector<Holding>& borrows = function_.variables[assign.place.root].borrows;
  for (size_t index = 0; index < assign.temporaries.size(); ++index) {
    part_at(target, borrows[index].path) = take(assign.temporaries[index]);
  }
}

// The caller sees only the signature: for each region, an abstraction takes the arguments and lends the
// results.
void Interpreter::call(const step::Call& call) {
  for (Passed argument : call.arguments) require_usable(argument.temporary);
  if (call.is_in_tail_position && is_lent_the_frame(call)) findings_.calls_lent_the_frame.insert(step_);

  std::map<RegionId, Items> regions;
  for (Passed result : call.results) {
    Item loan{true, names_.loans.add(step_), holds_mutable_borrow(result.temporary)};
    regions[result.region].insert(loan);
    environment_.variables[result.temporary] = Value::borrow_of(loan.loan, loan.is_mutable, {});
  }
  for (Passed argument : call.arguments) {
    Items borrow = items_in(take(argument.temporary));
    if (regions.contains(argument.region)) regions[argument.region].merge(borrow);  // Else it lends nothing.
  }
  for (auto& [region, items] : regions)
    environment_.entries.push_back(names_.abstraction(std::move(items), block_));
}

bool Interpreter::is_lent_the_frame(const step::Call& call) {
  Environment after = environment_;
  end_all_scopes(after);
  return std::any_of(call.arguments.begin(), call.arguments.end(),
                     [&](Passed argument) { return bottom_in(after.variables[argument.temporary]); });
}

void Interpreter::leave(const step::Return& leave) {
  if (leave.results.empty()) return;
  end_all_scopes(environment_);
  for (Passed result : leave.results) require_usable(result.temporary);
  for (RegionId region : function_.regions.ids()) check_region(region, leave.results);
}

// The caller may end this region, and go on using the results that the signature puts in others.
void Interpreter::check_region(RegionId region, const std::vector<Passed>& results) {
  Environment after = environment_;
  for (const Input& input : function_.inputs) {
    if (input.borrow.region != region) continue;
    for (Item loan : loans_in(after.variables[input.lender]))
      end_loan(after, loan.loan, {.variable = input.lender});
  }
  for (Passed result : results) {
    const Value* ended = bottom_in(after.variables[result.temporary]);
    if (!ended || result.region == region) continue;
    const Variable& parameter = function_.variables[ended->cause.variable];
    Span span = function_.steps[step_].span;
    Diagnostic error{Severity::error, Code::borrow_escapes, span,
                     fmt::format("`{}` is returned in the region `{}`, but it may borrow from `{}`",
                                 function_.variables[result.temporary].name, function_.regions[result.region],
                                 parameter.name)};
    error.note(parameter.span,
               fmt::format("`{}` is in the region `{}`", parameter.name, function_.regions[region]));
    findings_.errors.emplace(span, std::move(error));
  }
}

void Interpreter::end_scope(Environment& environment, VariableId id) {
  for (Item loan : loans_in(environment.variables[id]))
    end_loan(environment, loan.loan, {Cause::Kind::scope, step_, id});
  make_anonymous(environment, std::move(environment.variables.extract(id).mapped()), names_, block_);
}

void Interpreter::end_all_scopes(Environment& environment) {
  for (auto next = environment.variables.begin(); next != environment.variables.end();) {
    VariableId id = next++->first;
    Variable::Kind kind = function_.variables[id].kind;
    if (kind == Variable::Kind::scoped || kind == Variable::Kind::free) end_scope(environment, id);
  }
}

// Its lender has no borrows, so nothing can end it.
Value Interpreter::invented_borrow(bool is_mutable) {
  LoanId loan = names_.loans.add(step_);
  environment_.entries.push_back(names_.abstraction({{true, loan, is_mutable}}, block_));
  return Value::borrow_of(loan, is_mutable, {});
}

// ---- Errors ----

void Interpreter::require_usable(VariableId id) {
  if (const Value* bottom = bottom_in(variable(id))) {
    report(id, bottom->cause);
    refill(id);
  }
}

void Interpreter::report(VariableId used, Cause cause) {
  constexpr Code codes[] = {Code::borrow_conflict, Code::use_after_move, Code::borrow_escapes};
  Diagnostic error = unusable(codes[size_t(cause.kind)], function_.steps[step_], used, function_);
  error.notes.push_back(cause.kind == Cause::Kind::scope  ? out_of_scope(function_.variables[cause.variable])
                        : cause.kind == Cause::Kind::move ? moved_by(function_.steps[cause.step], function_)
                                                          : ended_by(function_.steps[cause.step], function_));
  if (cause.loan && names_.loans[cause.loan]) {
    error.notes.push_back(taken_by(function_.steps[names_.loans[cause.loan]], function_));
  }
  if (cause.loop.file) error.note(cause.loop, "that was on an earlier turn of this loop");
  findings_.errors.emplace(error.span, std::move(error));
}

// Goes on with a sound value, so that one mistake gives one error.
void Interpreter::refill(VariableId id) {
  replace_bottoms(variable(id));
  for (const Holding& held : function_.variables[id].borrows) {
    Value& borrow = part_at(variable(id), held.path);
    if (!borrow.is_borrow()) borrow = invented_borrow(held.is_mutable);
  }
}

}  // namespace miser::borrow
