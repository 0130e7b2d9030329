// Each access evaluates the indexes and the root, then has its step, and only then touches memory. So nothing
// can come between the step and the access, and the oracle traps first.
#include "frontend/elaborate/places.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/elaborate/bindings.h"
#include "frontend/elaborate/builtins.h"
#include "frontend/elaborate/expressions.h"
#include "frontend/typing/extensions/places.h"
#include "frontend/typing/extensions/restricted.h"

namespace miser::elaborate {

using namespace typing;

namespace {

using AccessKind = core::Access::Kind;
using PathKind = llbc::Projection::Kind;

// A place whose root and indexes have been evaluated, and nothing else.
struct Located {
  struct Step : PlaceStep {
    TypeId type;
    ExprId position;  // An atom for the index.
  };
  core::Place place;
  std::vector<Step> steps;
  bool is_hidden = false;  // The root is a value that the source does not name.
};

bool is_tracked_step(Context& cx, const PlaceStep& step);

bool is_tracked_place(Context& cx, const Expr& place) {
  if (const auto* use = as<expr::Variable>(place))
    return use->value->is_lent || cx.program.is_restricted(cx.type_of(place));
  std::optional<PlaceStep> step = last_step(place);
  return step && is_tracked_step(cx, *step);
}

bool is_tracked_step(Context& cx, const PlaceStep& step) {
  return step.kind == PlaceStep::Kind::target || cx.program.is_restricted(cx.type_of(*step.base)) ||
         is_tracked_place(cx, *step.base);
}

// Puts a value in a variable of its own, so that it has a place.
core::Place hide(Context& cx, Bindings& code, ExprId value, Span span) {
  auto here = cx.at(span);
  code.push_back({cx.temporary(cx.type_of(value)), value});
  cx.program[code.back().variable].is_tracked = true;
  return {.root = cx.use(code.back().variable), .span = span};
}

Located locate(Context& cx, Bindings& code, const Expr& place);

Located locate(Context& cx, Bindings& code, const PlaceStep& step, TypeId type, Span span) {
  ExprId index = step.index ? cx.atom(code, expression(cx, *step.index)) : ExprId();
  Located found = locate(cx, code, *step.base);
  found.steps.push_back({step, type, index});
  std::string name(index ? "[]" : step.field ? step.field->name : "contents");
  found.place.path.push_back(step.kind == PlaceStep::Kind::target
                                 ? llbc::Projection{PathKind::target}
                                 : llbc::Projection{index ? PathKind::element : PathKind::part, name});
  if (index) found.place.indexes.push_back(index);
  found.place.span = span;
  return found;
}

Located locate(Context& cx, Bindings& code, const Expr& place) {
  ++cx.ties;
  if (std::optional<PlaceStep> step = last_step(place))
    return locate(cx, code, *step, cx.type_of(place), place.span);
  auto here = cx.at(place.span);
  const auto* name = as<expr::Variable>(place);
  ExprId root = name ? use_of(cx, cx.resolve(name->value), cx.type_of(place)) : expression(cx, place);
  if (name && cx.program[root].as<core::Use>()) return {{.root = root, .span = place.span}};
  return {hide(cx, code, root, place.span), {}, true};
}

// A root that is not a variable is done with once the access is.
ExprId release(Context& cx, Bindings& code, const Located& found, ExprId access) {
  return cx.let(std::move(code), access,
                found.is_hidden ? core::Let::Scope::after_body : core::Let::Scope::none);
}

std::pair<ShapeId, uint32_t> field_of(Context& cx, const PlaceStep& step) {
  if (step.kind == PlaceStep::Kind::target) return {cx.target_shape(), 0};
  if (step.kind == PlaceStep::Kind::contents) return {cx.whole.types.ref_shape(cx.type_of(*step.base)), 0};
  return cx.whole.types.position_of(*step.field, cx.type_of(*step.base));
}

// The value after that many of the steps. `checks` must run first.
ExprId load(Context& cx, Bindings& checks, const Located& found, size_t steps) {
  if (steps == 0) return found.place.root;
  const Located::Step& last = found.steps[steps - 1];
  ExprId base = load(cx, checks, found, steps - 1);
  if (last.position)
    return checked_access(cx, checks, mir::Operator::array_unsafe_get, {base, last.position}, last.type);
  auto [shape, index] = field_of(cx, last);
  return cx.field(shape, index, base, last.type);
}

ExprId load(Context& cx, const Located& found) {
  Bindings checks;
  ExprId value = load(cx, checks, found, found.steps.size());
  return cx.let(std::move(checks), value);
}

ExprId store(Context& cx, const Located& found, ExprId value) {
  Bindings code;
  const Located::Step& last = found.steps.back();
  value = cx.atom(code, value);
  if (llbc::is_split(cx.type_of(*last.base), cx.types())) {  // It has no block, but the part has an address.
    ExprId address = cx.add(core::Address{load(cx, code, found, found.steps.size())}, word_type);
    return cx.let(std::move(code), cx.set_field(cx.target_shape(), 0, address, value));
  }
  ExprId base = load(cx, code, found, found.steps.size() - 1);
  ExprId stored =
      last.position
          ? checked_access(cx, code, mir::Operator::array_unsafe_set, {base, last.position, value}, unit_type)
          : cx.set_field(field_of(cx, last).first, field_of(cx, last).second, base, value);
  return cx.let(std::move(code), stored);
}

ExprId access(Context& cx, AccessKind kind, const core::Place& place, ExprId code) {
  return cx.add(core::Access{kind, place, code}, cx.type_of(code));
}

ExprId update(Context& cx, const PlaceUpdate& update) {
  Bindings code;
  ExprId value = update.value ? cx.atom(code, expression(cx, *update.value)) : ExprId();
  Located found = locate(cx, code, update.step, value ? cx.type_of(*update.value) : int_type, cx.span);
  if (!value)
    value = cx.primitive(mir::Operator::int_add, {load(cx, found), cx.integer(update.increment)}, int_type);
  if (cx.program.holds_borrow(cx.type_of(value)))
    return release(cx, code, found, store(cx, found, access(cx, AccessKind::reassign, found.place, value)));
  return release(cx, code, found, access(cx, AccessKind::write, found.place, store(cx, found, value)));
}

const Type& last_arrow(Context& cx, Type* function, size_t count) {
  Type* arrow = cx.whole.frames.reveal(function, cx.frame);
  for (; count > 1; --count) arrow = resolved(arrow->parts[1]);
  return *arrow;
}

// A function whose result is any type does not return, though an `external` could lie about that.
bool diverges(Context& cx, const Application& call) {
  const Value* callee = call.callee.declaration;
  if (!callee || !callee->symbols.empty() || callee->quantified.empty()) return false;
  TypeId scheme = cx.whole.types.lower(callee->type, call.callee.frame);
  TypeId any = cx.result_of(scheme, call.arguments.size());
  TypeIds given = cx.types().variables_of(
      cx.types().tuple(core::parameters_of(cx.types(), scheme, call.arguments.size())));
  return std::ranges::count(cx.whole.types.lower(callee->quantified, call.callee.frame), any) > 0 &&
         std::ranges::count(given, any) == 0;
}

}  // namespace

ExprId tracked_access(Context& cx, const Expr& expr) {
  if (std::optional<PlaceUpdate> written = as_update(expr))
    return is_tracked_step(cx, written->step) ? update(cx, *written) : ExprId();
  const Exprs* measured = as_primitive(expr, "%length", 1);
  const Expr& place = measured ? *measured->front() : expr;
  if (!is_tracked_place(cx, place)) return {};
  Bindings code;
  Located found = locate(cx, code, place);
  ExprId value = load(cx, found);
  if (measured) value = cx.primitive(mir::Operator::length, {value}, int_type);
  return release(cx, code, found,
                 access(cx, measured ? AccessKind::read : AccessKind::use, found.place, value));
}

ExprId borrow(Context& cx, const expr::Borrow& borrow, TypeId type) {
  Bindings code;
  Bindings checks;
  Located found = locate(cx, code, *borrow.place);
  ExprId address = cx.add(core::Address{load(cx, checks, found, found.steps.size())}, type);
  // Unless the path goes through another borrow, the root is the lender, and has to stay.
  found.is_hidden &= std::ranges::count(found.place.path, PathKind::target, &llbc::Projection::kind) > 0;
  return release(cx, code, found,
                 access(cx, AccessKind::lend, found.place, cx.let(std::move(checks), address)));
}

ExprId assignment(Context& cx, const expr::Assign& assign) {
  ++cx.ties;
  VariableId variable = cx.whole.top_level.variable_of(cx.resolve(assign.variable));
  ExprId value = expression(cx, *assign.value);
  if (cx.program[variable].is_tracked)
    value = access(cx, AccessKind::reassign, {.root = cx.use(variable), .span = cx.span}, value);
  return cx.assign(variable, value);
}

bool is_taken_last(Context& cx, const Expr& operand) {
  return as<expr::Borrow>(operand) ||
         (as<expr::Variable>(operand) && cx.program.holds_borrow(cx.type_of(operand)));
}

core::Match::Subject subject_of(Context& cx, Bindings& code, ExprId value, Span span) {
  if (!cx.program.is_restricted(cx.type_of(value))) return {cx.atom(code, value)};
  core::Place place = hide(cx, code, value, span);
  return {place.root, place};
}

std::vector<core::Match::Subject> inspect(Context& cx, Bindings& code, const Exprs& items,
                                          bool left_to_right) {
  std::vector<core::Match::Subject> subjects(items.size());
  std::vector<std::pair<size_t, Located>> places;
  for (bool is_last : {false, true}) {
    for (size_t turn = 0; turn < items.size(); ++turn) {
      size_t index = left_to_right ? turn : items.size() - 1 - turn;
      const Expr& item = *items[index];
      if (is_taken_last(cx, item) != is_last) continue;
      if (cx.program.has_borrows && is_tracked_place(cx, item)) {
        places.emplace_back(index, locate(cx, code, item));
      } else {
        subjects[index] = subject_of(cx, code, expression(cx, item), item.span);
      }
    }
  }
  // They are loaded last, so that no other item can change one in between.
  for (const auto& [index, found] : places) {
    ExprId value = load(cx, found);
    if (!found.steps.empty()) value = access(cx, AccessKind::reach, found.place, value);
    subjects[index] = {cx.atom(code, value), found.place};
  }
  return subjects;
}

// ---- Calls ----

void declare_regions(Context& cx, const Expr& code, core::Function& function) {
  const std::vector<Parameter>& parameters = as<expr::Function>(code)->parameters;
  HeldBorrows held;
  for (const Parameter& parameter : parameters) held.add(cx.whole.typed.store(), parameter.type);
  const std::vector<std::string>& names = held.regions;
  size_t result_count = llbc::borrows_in(function.result, cx.types()).size();
  const Type& arrow = last_arrow(cx, code.type, parameters.size());
  std::vector<uint32_t> numbers = regions_of(arrow, names.size(), result_count);
  // Where the type says nothing, the names serve only the report, so they must not permit a store.
  for (size_t index = 0; result_count == 0 && arrow.name.empty() && index < names.size(); ++index)
    numbers[index] = uint32_t(held.has_pool ? index : std::ranges::find(names, names[index]) - names.begin());

  std::map<uint32_t, llbc::RegionId> known;
  size_t unnamed = 0;
  for (size_t index = 0; index < numbers.size(); ++index) {
    llbc::RegionId& region = known[numbers[index]];
    bool has_name = index < names.size() && !HeldBorrows::is_unnamed(names[index]);
    if (!region)
      region = function.region_names.add(has_name ? fmt::format("'{}", names[index])
                                                  : fmt::format("'{}", ++unnamed));
    function.regions.push_back(region);
  }
}

// The library is not annotated: frontend/closures/function_uses.h finds its marks.
std::vector<bool> unmarked_arguments(Context& cx, const Application& call) {
  const Value& name = *as<expr::Variable>(*call.head)->value;
  if (!cx.program.has_borrows || !cx.is_users(name.span)) return {};
  std::vector<bool> is_unmarked;
  for (size_t index = 0; index < call.arguments.size(); ++index)
    is_unmarked.push_back(index >= name.marks.size() || name.marks[index] == 0);
  return is_unmarked;
}

// `Borrow.replace p v` is `let old = !p in p := v; old`, except that the first step moves nothing.
ExprId exchange_borrows(Context& cx, const Application& call, TypeId type) {
  const Value* callee = call.callee.declaration;
  if (!callee || call.arguments.size() != 2 || !is_from_library(*callee, cx.whole.sources, "borrow.ml"))
    return {};
  TypeId target = cx.types()[cx.type_of(*call.arguments.front())].arguments.front();
  if (!cx.program.holds_borrow(target)) return {};
  ++cx.ties;
  Bindings code;
  Operands given = cx.atoms(code, operands(cx, code, call.arguments));
  auto target_of = [&](ExprId borrow) {
    core::Place place = hide(cx, code, borrow, cx.program[borrow].span);
    place.path = {{PathKind::target}};
    place.span = cx.span;
    return place;
  };
  auto take = [&](const core::Place& place) {
    return cx.atom(code, access(cx, AccessKind::exchange, place, cx.load_through(place.root, target)));
  };
  auto put = [&](const core::Place& place, ExprId value) {
    cx.run(code,
           cx.set_field(cx.target_shape(), 0, place.root, access(cx, AccessKind::reassign, place, value)));
  };
  core::Place first = target_of(given.front());
  ExprId old = take(first);
  if (callee->name == "replace") {
    put(first, given.back());
    return cx.let(std::move(code), old, core::Let::Scope::after_body);
  }
  core::Place second = target_of(given.back());
  put(first, take(second));
  put(second, old);
  return cx.let(std::move(code), cx.integer(0, type), core::Let::Scope::after_body);
}

void refuse_if_partial(Context& cx, const Application& call, TypeId result) {
  if (cx.types()[result].kind != mir::Type::Kind::arrow) return;
  for (const Expr* argument : call.arguments) {
    if (!argument || !cx.program.is_restricted(cx.type_of(*argument)) ||
        !cx.whole.partial_calls.insert(cx.span).second)
      continue;
    cx.error(Code::borrow_type, cx.span, "this call leaves an arrow unapplied, so a closure would keep `{}`",
             llbc::name_from_source(cx.whole.sources, argument->span))
        .hint("give the function all its arguments at once");
  }
}

ExprId transfer(Context& cx, const Application& call, Operands arguments, ExprId code) {
  auto count = [&](ExprId value) { return llbc::borrows_in(cx.type_of(value), cx.types()).size(); };
  std::erase_if(arguments, [&](ExprId argument) { return count(argument) == 0; });
  size_t passed = 0;
  for (ExprId argument : arguments) passed += count(argument);
  core::Transfer transfer{std::move(arguments), {}, diverges(cx, call), code};
  if (passed + count(code) > 0) {
    transfer.regions =
        regions_of(last_arrow(cx, call.head->type, call.arguments.size()), passed, count(code));
  } else if (!transfer.diverges) {
    return code;
  }
  return cx.add(std::move(transfer), cx.type_of(code));
}

}  // namespace miser::elaborate
