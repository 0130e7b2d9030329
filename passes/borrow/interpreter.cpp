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

void replace_bottoms(Value& value) {
  if (value.kind == Kind::bottom) value = {};
  for (Part& part : value.parts) replace_bottoms(part.value);
}

}  // namespace

void Interpreter::enter_function() {
  for (VariableId id : function_.variables.ids()) {
    if (function_.variables[id].kind == Variable::Kind::free) environment_.variables[id] = {};
  }
  // It is as if the caller had just taken the borrows, so those that a `&mut` carries have pools.
  for (const auto& [lender, passed] : function_.inputs) {
    const Holding& held = holding(passed);
    LoanId loan = names_.loans.add({});
    environment_.variables[lender] = Value::loan_of(loan, held.is_mutable, {});
    environment_.variables.try_emplace(passed.temporary);
    Value borrow = Value::borrow_of(loan, held.is_mutable, {});
    if (held.is_pooled) borrow = pools_.share(kept_for(passed) = borrow, false);
    borrow_in_transit(passed) = std::move(borrow);
  }
}

void Interpreter::run(StepId id) {
  step_ = id;
  std::map<VariableId, Value>& variables = environment_.variables;
  match(
      function_.steps[id].op, [&](const step::Reach& op) { access(op.place, Mode::find); },
      [&](const step::Read& op) { access(op.place, Mode::read); },
      [&](const step::Move& op) {
        Value moved =
            std::exchange(*access(op.place, Mode::write).end, Value::bottom({Cause::Kind::move, id}));
        make_anonymous(environment_, std::move(moved), names_, block_);
      },
      [&](const step::Lend& op) { lend(op); },
      [&](const step::Invent& op) {
        variables[op.temporary] = {};
        refill(op.temporary);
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
  if (!function_.steps[id].as<step::Return>()) check_kept_borrows();
}

void Interpreter::forget_all_but(const std::vector<VariableId>& live) {
  for (auto next = environment_.variables.begin(); next != environment_.variables.end();) {
    VariableId id = next++->first;
    // One that is lent may yet be used through the borrow.
    if (function_.variables[id].borrows.empty() || function_.variables[id].is_lent ||
        std::ranges::binary_search(live, id))
      continue;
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

const Holding& Interpreter::holding(Passed borrow) const {
  return function_.variables[borrow.temporary].borrows[borrow.holding];
}

Value& Interpreter::borrow_in_transit(Passed borrow) {
  return variable(borrow.temporary).at(holding(borrow).path);
}

const Input& Interpreter::input_of(VariableId parameter) const {
  return *std::ranges::find(function_.inputs, parameter,
                            [](const Input& input) { return input.borrow.temporary; });
}

// What the caller will have back in place of a pooled borrow of a parameter.
Value& Interpreter::kept_for(Passed parameter) {
  const Path& path = holding(parameter).path;
  return variable(input_of(parameter.temporary).lender).at({path.begin() + 1, path.end()});
}

Interpreter::Walk Interpreter::walk(const Place& place) {
  Walk walk{&variable(place.root), false};
  for (const Projection& next : place.path) {
    Value*& here = walk.end;
    for (; here->is_loan(); here = &here->inner()) walk.loans.insert({true, here->loan, here->is_mutable()});
    if (here->kind == Kind::bottom) return walk;
    if (here->kind == Kind::shared_borrow) walk.through = here->loan;
    walk.is_pooled |= here->kind == Kind::mutable_borrow;
    here = &here->child(next);
  }
  walk.has_arrived = true;
  return walk;
}

// Ends the loans on the way to the place and inside it: a read only the mutable ones, a write all.
Interpreter::Walk Interpreter::access(const Place& place, Mode mode, bool enters_borrows) {
  Walk found = walk(place);
  if (found.has_arrived) found.loans.merge(enters_borrows ? items_in(*found.end) : loans_in(*found.end));
  for (Item item : found.loans) {
    bool conflicts = item.is_loan && mode != Mode::find && (mode != Mode::read || item.is_mutable);
    if (conflicts) end_loan(environment_, item.loan, {Cause::Kind::access, step_});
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

// A borrow reaches all that the borrows in its target do, so what is lent from under those ends too.
void Interpreter::lend(const step::Lend& lend) {
  bool is_mutable = holding({lend.temporary}).is_mutable;
  Walk found = access(lend.place, is_mutable ? Mode::write : Mode::read, true);
  Value& lender = *found.end;
  Value carried = is_mutable ? pools_.share(lender, found.is_pooled) : shared_borrows_in(lender);
  if (!found.through && lender.kind != Kind::shared_loan)
    lender = Value::loan_of(names_.loans.add(step_), is_mutable, lender);
  environment_.variables[lend.temporary] =
      Value::borrow_of(found.through ? found.through : lender.loan, is_mutable, std::move(carried));
}

void Interpreter::assign(const step::Assign& assign) {
  environment_.variables.try_emplace(assign.place.root);
  bool is_through_borrow =
      std::ranges::count(assign.place.path, Projection::Kind::target, &Projection::kind) > 0;
  if (is_through_borrow && !assign.temporaries.empty()) return store(assign);
  Value& target = *access(assign.place, Mode::overwrite).end;
  make_anonymous(environment_, std::exchange(target, {}), names_, block_);
  if (assign.temporaries.empty()) return;
  std::vector<Path> paths = borrows_at(assign.place, function_);
  for (size_t index = 0; index < paths.size(); ++index)
    target.at(paths[index]) = take(assign.temporaries[index]);
}

// Each new borrow goes into the old one's pool, which lends another in its place.
void Interpreter::store(const step::Assign& assign) {
  Value& target = *access(assign.place, Mode::write).end;
  Value old = std::exchange(target, {});
  std::vector<Path> paths = borrows_at(assign.place, function_);
  for (size_t index = 0; index < paths.size(); ++index) {
    VariableId temporary = assign.temporaries[index];
    require_usable(temporary);
    Value given = take(temporary);
    for (const Holding& held : function_.variables[temporary].borrows) {
      if (held.is_frozen) continue;
      const Value& replaced = old.at(paths[index]).at(held.path);
      pools_.add(replaced.loan, given.at(held.path), held.is_pooled);
      target.at(paths[index]).at(held.path) = Value::borrow_of(pools_.twin_of(replaced), held.is_mutable, {});
    }
  }
  make_anonymous(environment_, std::move(old), names_, block_);
  check_stores();
}

// The caller sees only the signature: for each region, an abstraction takes the arguments and lends the
// results. If the callee can store in that region, the abstraction is the pool of all the places where it
// can.
void Interpreter::call(const step::Call& call) {
  for (Passed argument : call.arguments) require_usable(argument.temporary);
  if (call.is_in_tail_position && is_lent_the_frame(call)) findings_.calls_lent_the_frame.insert(step_);

  std::map<RegionId, Items> regions;
  for (Passed result : call.results) {
    Item loan{true, names_.loans.add(step_), holding(result).is_mutable};
    regions[result.region].insert(loan);
    if (result.holding == 0) environment_.variables[result.temporary] = {};
    borrow_in_transit(result) = Value::borrow_of(loan.loan, loan.is_mutable, {});
  }
  std::map<RegionId, LoanId> pooled;
  for (Passed argument : call.arguments) {
    if (holding(argument).is_pooled) pooled.emplace(argument.region, borrow_in_transit(argument).loan);
  }
  for (Passed argument : call.arguments) {
    const Value& borrow = borrow_in_transit(argument);
    if (pooled.contains(argument.region)) {
      pools_.add(pooled[argument.region], borrow, holding(argument).is_pooled);
    } else if (regions.contains(argument.region)) {  // Else it lends nothing.
      regions[argument.region].insert({false, borrow.loan, borrow.is_mutable()});
    }
  }
  for (Passed argument : call.arguments) environment_.variables.erase(argument.temporary);
  for (auto& [region, items] : regions) {
    pooled.contains(region) ? pools_.of(pooled[region]).merge(items)
                            : environment_.entries.push_back(names_.abstraction(std::move(items), block_));
  }
  if (!pooled.empty()) check_stores();
}

bool Interpreter::is_lent_the_frame(const step::Call& call) {
  Environment after = environment_;
  end_all_scopes(after);
  return std::ranges::any_of(call.arguments,
                             [&](Passed argument) { return bottom_in(after.variables[argument.temporary]); });
}

void Interpreter::leave(const step::Return& leave) {
  if (leave.results.empty()) return;
  end_all_scopes(environment_);
  std::vector<Claim> claims;
  for (Passed result : leave.results) {
    require_usable(result.temporary);
    claims.push_back({result, borrow_in_transit(result)});
  }
  check_claims(claims);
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

// ---- What the caller relies on ----

// The frame goes, and the caller may then end any region, and go on using the borrows that are in the others.
void Interpreter::check_claims(const std::vector<Claim>& claims) {
  Environment left = environment_;
  // That an outer borrow ends with the ones that it keeps is the caller's own rule.
  for (const Input& input : function_.inputs) {
    left.variables[input.lender] = without_borrows(left.variables[input.lender]);
  }
  end_all_scopes(left);
  // Each claim gets a variable of its own, so that the end of one cannot hide that of another inside it.
  auto probe = [&](size_t index) { return VariableId(function_.variables.size() + index); };
  for (size_t index = 0; index < claims.size(); ++index) {
    const Value& borrow = claims[index].borrow;
    left.variables[probe(index)] = Value::borrow_of(borrow.loan, borrow.is_mutable(), {});
  }
  for (RegionId region : function_.regions.ids()) {
    Environment after = left;
    end_region(after, region, function_);
    for (size_t index = 0; index < claims.size(); ++index) {
      const Value* ended = bottom_in(after.variables[probe(index)]);
      if (ended && claims[index].passed.region != region)
        report_escape(claims[index], ended->cause.variable, region);
    }
  }
}

// An exception may leave anywhere, so what the inputs keep must be fit to return after every store.
void Interpreter::check_stores() {
  std::vector<Claim> claims;
  for (const Input& input : function_.inputs) {
    if (holding(input.borrow).is_pooled && kept_for(input.borrow).is_borrow())
      claims.push_back({input.borrow, kept_for(input.borrow)});
  }
  if (claims.empty()) return;
  Environment after = environment_;
  end_all_scopes(after);
  for (const Claim& claim : claims) {
    const Value* ended = bottom_in(after.variables[input_of(claim.passed.temporary).lender]);
    if (ended && ended->cause.kind == Cause::Kind::scope) report_escape(claim, ended->cause.variable, {});
  }
  check_claims(claims);
}

void Interpreter::check_kept_borrows() {
  for (const Input& input : function_.inputs) {
    if (!holding(input.borrow).is_pooled) continue;
    Value& kept = variable(input_of(input.borrow.temporary).lender);
    if (!bottom_in(kept)) continue;
    findings_.spoiling_steps.insert(bottom_in(kept)->cause.step);
    const Variable& parameter = function_.variables[input.lender];
    if (!findings_.spoilt_parameters.insert(parameter.span).second) continue;
    Diagnostic error{Severity::error, Code::borrow_conflict, function_.steps[step_].span,
                     fmt::format("this ends a borrow that may be stored in `{}`", parameter.name)};
    error.note(parameter.span, "the caller can go on using what is stored here, even after an exception");
    findings_.errors.emplace(error.span, std::move(error));
  }
}

// `source` is an input of `its_region`, or else a variable of the frame.
void Interpreter::report_escape(const Claim& claim, VariableId source, RegionId its_region) {
  const Step& step = function_.steps[step_];
  const Variable& lender = function_.variables[source];
  const std::string& region = function_.regions[claim.passed.region];
  Diagnostic error{Severity::error, Code::borrow_escapes, step.span};
  if (step.as<step::Return>()) {
    error.message = fmt::format("`{}` is returned in the region `{}`, but it may borrow from `{}`",
                                function_.variables[claim.passed.temporary].name, region, lender.name);
  } else {
    const Variable& parameter = function_.variables[input_of(claim.passed.temporary).lender];
    if (!findings_.spoilt_parameters.insert(parameter.span).second) return;
    error.message =
        fmt::format("this may store a borrow from `{}` in `{}`, which holds borrows in the region `{}`",
                    lender.name, parameter.name, region);
  }
  error.note(lender.span,
             its_region
                 ? fmt::format("`{}` is in the region `{}`", lender.name, function_.regions[its_region])
                 : fmt::format("`{}` goes with this frame, even if an exception leaves it", lender.name));
  findings_.errors.emplace(step.span, std::move(error));
}

// ---- Errors ----

void Interpreter::require_usable(VariableId id) {
  if (const Value* bottom = bottom_in(variable(id))) {
    report(id, bottom->cause);
    refill(id);
  }
}

void Interpreter::report(VariableId used, Cause cause) {
  if (cause.step && findings_.spoiling_steps.contains(cause.step)) return;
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

// Gives the variable a sound value, so that one mistake gives one error. Each borrow that it lacks is lent by
// an abstraction with no borrows, so nothing can end it.
void Interpreter::refill(VariableId id) {
  replace_bottoms(variable(id));
  for (const Holding& held : function_.variables[id].borrows) {
    if (held.is_frozen || variable(id).at(held.path).is_borrow()) continue;
    LoanId loan = names_.loans.add(step_);
    environment_.entries.push_back(names_.abstraction({{true, loan, held.is_mutable}}, block_));
    variable(id).at(held.path) = Value::borrow_of(loan, held.is_mutable, {});
  }
}

}  // namespace miser::borrow
