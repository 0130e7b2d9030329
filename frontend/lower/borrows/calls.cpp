// Borrows that cross a call, seen from both sides, and those that are put in a tuple or an option.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "frontend/lower/borrows/borrow_lowering.h"
#include "frontend/typing/extensions/restricted.h"

namespace miser::lower {

using namespace typing;
using llbc::RegionId;
using llbc::VariableId;
namespace step = llbc::step;

const Type& BorrowLowering::last_arrow(Type* function, size_t count) {
  Type* arrow = code_.whole_.frames.reveal(function, code_.frame_);
  for (; count > 1; --count) arrow = resolved(arrow->parts[1]);
  return *arrow;
}

// ---- The callee's side ----

// Gives the region of each borrow of the parameters, and then of the result.
std::vector<RegionId> BorrowLowering::declare_regions(const Expr& function) {
  const std::vector<Parameter>& parameters = as<expr::Function>(function)->parameters;
  std::vector<std::string_view> names;
  for (const Parameter& parameter : parameters) {
    for (Type* borrow : borrows_in(store_, parameter.type)) names.push_back(borrow->name);
  }

  // Where no borrow comes back, the type says nothing, and the names serve only the report.
  size_t result_count = llbc::borrows_in(function_.result, types_).size();
  std::vector<uint32_t> numbers =
      regions_of(last_arrow(function.type, parameters.size()), names.size(), result_count);
  for (size_t index = 0; result_count == 0 && index < names.size(); ++index) {
    numbers[index] = uint32_t(
        names[index].empty() ? index : std::find(names.begin(), names.end(), names[index]) - names.begin());
  }

  std::map<uint32_t, RegionId> known;
  std::vector<RegionId> regions;
  size_t unnamed = 0;
  for (size_t index = 0; index < numbers.size(); ++index) {
    RegionId& region = known[numbers[index]];
    bool has_name = index < names.size() && !names[index].empty();
    if (!region)
      region =
          function_.regions.add(has_name ? fmt::format("'{}", names[index]) : fmt::format("'{}", ++unnamed));
    regions.push_back(region);
  }
  return regions;
}

void BorrowLowering::enter(const Expr& function, const Values& arguments) {
  std::vector<RegionId> regions = declare_regions(function);
  auto region = regions.begin();
  for (size_t index = 0; index < arguments.size(); ++index) {
    Span span = as<expr::Function>(function)->parameters[index].pattern->span;
    for (VariableId temporary : temporaries_of(arguments[index])) {
      function_.inputs.push_back(
          {add_variable({llbc::Variable::Kind::input, text_of(span), span}), {temporary, *region++}});
    }
  }
  result_regions_.assign(region, regions.end());
}

void BorrowLowering::leave(ValueId result) {
  if (!has_variables()) return;
  step::Return step;
  const Temporaries& borrows = temporaries_of(result);
  for (size_t index = 0; index < std::min(borrows.size(), result_regions_.size()); ++index) {
    function_.variables[borrows[index]].name = text_of(builder_.origin.span);
    step.results.push_back({borrows[index], result_regions_[index]});
  }
  emit(std::move(step));
}

// ---- Operands ----

// So `add r !r` and `add !r r` both pass.
bool BorrowLowering::is_taken_last(const Expr& operand) {
  return as<expr::Borrow>(operand) || (as<expr::Variable>(operand) && holds_borrow(code_.type_of(operand)));
}

Values BorrowLowering::operands(const Exprs& exprs) {
  Values values(exprs.size());
  for (bool is_last : {false, true}) {
    for (size_t index = exprs.size(); index-- > 0;) {
      if (exprs[index] && is_taken_last(*exprs[index]) == is_last) values[index] = code_.value(*exprs[index]);
    }
  }
  return values;
}

// A tuple or an option that holds a borrow. A later pass splits the block into words.
ValueId BorrowLowering::build(const Expr& expr) {
  TypeId type = code_.type_of(expr);
  const auto* construct = as<expr::Construct>(expr);
  if (construct && construct->arguments.empty()) {
    ValueId none = code_.integer(0, type);
    for (VariableId temporary : temporaries_of(none)) emit(step::Invent{temporary});
    return none;
  }
  Values parts = operands(construct ? construct->arguments : as<expr::Tuple>(expr)->items);
  Temporaries borrows;
  for (ValueId part : parts) {
    for (VariableId temporary : temporaries_of(part)) borrows.push_back(temporary);
  }
  ShapeId shape = construct ? code_.types_.constructor_shape(*construct->constructor, type)
                            : code_.types_.tuple_shape(parts.size());
  ValueId whole = code_.make(shape, parts, type);
  temporaries_[whole] = std::move(borrows);
  return whole;
}

// ---- The caller's side ----

void BorrowLowering::refuse_if_partial(const Application& call, TypeId result) {
  if (types_[result].kind != mir::Type::Kind::arrow) return;
  for (const Expr* argument : call.arguments) {
    if (!argument || !is_restricted(code_.type_of(*argument))) continue;
    reject(builder_.origin.span,
           fmt::format("this call leaves an arrow unapplied, so a closure would keep `{}`",
                       text_of(argument->span)),
           "give the function all its arguments at once");
  }
}

ValueId BorrowLowering::call(const Application& call, FunctionLowering::CallSite site) {
  bool is_passed_borrow = std::any_of(call.arguments.begin(), call.arguments.end(),
                                      [&](const Expr* each) { return holds_borrow(code_.type_of(*each)); });
  bool has_borrows = is_passed_borrow || (holds_borrow(site.result) && !site.is_tail);
  ValueId result = has_borrows ? call_with_borrows(call, site) : code_.apply_in_order(call, site);
  note_divergence(call, site.result);
  return result;
}

// It is never made a tail call here: see passes/borrow/tail_calls.h.
ValueId BorrowLowering::call_with_borrows(const Application& call, FunctionLowering::CallSite site) {
  // A function that has to be computed comes between the other operands and the borrows.
  bool is_computed = !call.callee.declaration && !as<expr::Function>(*call.head);
  Exprs exprs = call.arguments;
  exprs.insert(exprs.begin(), is_computed ? call.head : nullptr);
  Values values = operands(exprs);

  step::Call step{.is_in_tail_position = std::exchange(site.is_tail, false)};
  for (size_t index = 1; index < values.size(); ++index) {
    for (VariableId temporary : temporaries_of(values[index])) {
      function_.variables[temporary].name = text_of(exprs[index]->span);
      step.arguments.push_back({temporary});
    }
  }
  Temporaries results;
  for (const llbc::Holding& held : llbc::borrows_in(site.result, types_))
    step.results.push_back({results.emplace_back(add_temporary(held.is_mutable))});
  std::vector<uint32_t> regions =
      regions_of(last_arrow(call.head->type, call.arguments.size()), step.arguments.size(), results.size());
  auto region = regions.begin();
  for (auto* borrows : {&step.arguments, &step.results}) {
    for (llbc::Passed& borrow : *borrows) borrow.region = RegionId(*region++);
  }

  emit(step);
  Values arguments(values.begin() + 1, values.end());
  ValueId result = is_computed ? code_.apply_value(values.front(), arguments, site)
                               : code_.apply_head(call, arguments, site);
  if (!results.empty()) emit(step::Receive{step.results});
  temporaries_[result] = std::move(results);
  return result;
}

// A function whose result is any type does not return, though an `external` could lie about that.
void BorrowLowering::note_divergence(const Application& call, TypeId result) {
  const Value* callee = call.callee.declaration;
  if (!callee || !callee->symbols.empty()) return;
  if (!has_variables() && !holds_borrow(result)) return;
  TypeLowering& types = code_.types_;
  TypeId scheme = types.lower(callee->type, call.callee.frame);
  TypeId any = types.result_of(scheme, call.arguments.size());
  auto has_it = [&](const TypeIds& variables) {
    return std::count(variables.begin(), variables.end(), any) > 0;
  };
  if (!has_it(types.lower(callee->quantified, call.callee.frame))) return;
  for (TypeId parameter : types.parameters_of(scheme, call.arguments.size())) {
    if (has_it(types_.variables_of(parameter))) return;
  }
  emit(step::Diverge{});
}

}  // namespace miser::lower
