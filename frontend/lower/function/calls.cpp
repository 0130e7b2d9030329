// Lowers applications. A known function with all its arguments is a direct call; with fewer, it is a closure.
// Anything else is an Apply, which finds the arity at run time.
#include <algorithm>

#include "frontend/lower/borrows/borrow_lowering.h"
#include "frontend/lower/function/function_lowering.h"

namespace miser::lower {

using namespace typing;

namespace {

// Leaves the first `count` in `values`.
Values split_off(Values& values, size_t count) {
  Values rest(values.begin() + ptrdiff_t(count), values.end());
  values.resize(count);
  return rest;
}

Values joined(Values first, const Values& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

ValueId FunctionLowering::application(const Application& call, TypeId type, bool is_tail) {
  if (borrows_) borrows_->refuse_if_partial(call, type);
  if (call.has_gaps()) return apply_with_gaps(call, type);
  if (call.is_short_circuit()) {
    BlockId join = add_join(type);
    lower_short_circuit(call, {join});
    return enter_join(join);
  }
  CallSite site{type, is_tail};
  if (std::optional<Assumption> assumption = whole_.annotations.of_call(*call.head)) {
    site.assumption = program_.provenance.assumptions.add(*assumption);
  } else if (std::optional<ValueId> result = access_slot(call, site)) {
    return *result;
  } else if (std::optional<ValueId> printed = expand_format(call, site)) {
    return *printed;
  } else if (compares_with_constant(call)) {
    return primitive(call.builtin == "equal" ? mir::Operator::eq : mir::Operator::ne,
                     right_to_left(call.arguments), bool_type);
  }
  return borrows_ ? borrows_->call(call, site) : apply_head(call, right_to_left(call.arguments), site);
}

// The function is evaluated last. There may be no arguments.
ValueId FunctionLowering::apply_head(const Application& call, Values arguments, CallSite site) {
  const Expr& head = *call.head;
  if (call.callee.declaration) return apply_variable(call.callee, type_of(head), std::move(arguments), site);
  if (!as<expr::Function>(head)) return apply_value(value(head), std::move(arguments), site);
  KnownFunction& function = anonymous_function(head);
  return apply_known(function, captured_values(function), std::move(arguments), site);
}

ValueId FunctionLowering::apply_variable(Variable callee, TypeId type, Values arguments, CallSite site) {
  const Value& declared = *callee.declaration;
  if (!declared.symbols.empty()) {
    size_t arity = declared.external_arity;
    // An assumption covers one call, so under one a builtin has to be a call.
    if (arguments.size() >= arity && !(site.assumption && !builtin_name(declared).empty() && arity > 0)) {
      Values rest = split_off(arguments, arity);
      site.applies_result = arity > 0;
      return apply_value(call_external(callee, type, std::move(arguments), site.assumption), std::move(rest),
                         site);
    }
    KnownFunction& wrapper = whole_.wrapper_of(callee, type, builder_.origin.span);
    return apply_known(wrapper, hidden_arguments(wrapper, type), std::move(arguments), site);
  }
  Meaning meaning = meaning_of(callee);
  if (const auto* callable = std::get_if<Callable>(&meaning)) {
    KnownFunction& function = *callable->function;
    return apply_known(function, hidden_arguments(function, type), std::move(arguments), site);
  }
  return apply_value(variable(callee, type, builder_.origin.span), std::move(arguments), site);
}

ValueId FunctionLowering::apply_known(KnownFunction& function, Values hidden, Values arguments,
                                      CallSite site) {
  if (arguments.size() < function.arity) {
    if (!site.assumption || arguments.empty())
      return closure(function, joined(hidden, arguments), site.result);
    return emit_call(mir::Apply{site.is_tail, site.assumption},
                     joined({closure(function, std::move(hidden), no_type)}, arguments), site);
  }
  Values rest = split_off(arguments, function.arity);
  CallSite first = site;
  if (!rest.empty()) {
    first.is_tail = false;
    for (auto later = rest.rbegin(); later != rest.rend() && first.result; ++later) {
      first.result = type_of(*later) ? program_.types.arrow(type_of(*later), first.result) : no_type;
    }
  }
  ValueId result = emit_call(Call{whole_.id_of(function), first.is_tail, site.assumption},
                             joined(std::move(hidden), arguments), first);
  site.applies_result = true;
  return apply_value(result, std::move(rest), site);
}

ValueId FunctionLowering::apply_value(ValueId function, Values arguments, CallSite site) {
  if (arguments.empty()) return function;
  ConstantId constant = constant_of(function);
  if (constant && program_.constants[constant].kind == mir::Constant::Kind::closure) {
    const mir::Constant& closure = program_.constants[constant];
    KnownFunction& known = *whole_.known(closure.function());
    if (closure.items.size() == known.surroundings->captures.size() + known.described.size()) {
      Values hidden;
      for (ConstantId item : closure.items) hidden.push_back(literal(item, no_type));
      return apply_known(known, std::move(hidden), std::move(arguments), site);
    }
  }
  return emit_call(mir::Apply{site.is_tail, site.assumption, site.applies_result},
                   joined({function}, arguments), site);
}

ValueId FunctionLowering::emit_call(mir::Op op, Values operands, CallSite site) {
  if (!site.is_tail) return emit(op, std::move(operands), site.result);
  builder_.finish(op, std::move(operands));
  return unreachable_value(site.result);
}

// `f a ~c`, where `f` takes `a ~b ~c`, applies `f` to `a` and gives `fun ~b -> that ~b ~c`.
ValueId FunctionLowering::apply_with_gaps(const Application& call, TypeId type) {
  Values given = right_to_left(call.arguments);
  Values later = split_off(given, size_t(std::find(given.begin(), given.end(), ValueId()) - given.begin()));
  TypeId rest_type = types_.result_of(type_of(*call.head), given.size());
  auto surroundings = std::make_shared<Surroundings>();
  surroundings->captures = {add_local(apply_head(call, std::move(given), {rest_type}))};
  Locals arguments;  // None for a gap.
  for (ValueId argument : later) {
    arguments.push_back(argument ? surroundings->captures.emplace_back(add_local(argument)) : LocalId());
  }

  size_t gaps = size_t(std::count(later.begin(), later.end(), ValueId()));
  CallSite site{types_.result_of(type, gaps), true};
  auto fill_gaps = [=, function = surroundings->captures[0]](FunctionLowering& body,
                                                             const Values& parameters) {
    Values all;
    auto parameter = parameters.begin();
    for (LocalId argument : arguments) all.push_back(argument ? body.values_.at(argument) : *parameter++);
    body.deliver(body.apply_value(body.values_.at(function), std::move(all), site), Exit{});
  };
  KnownFunction& waiting = whole_.add_function(
      {"(partial application)", builder_.origin.span, frame_, type, {}, gaps, fill_gaps, surroundings});
  return closure(waiting, captured_values(waiting), type);
}

// The function needs no descriptors.
ValueId FunctionLowering::call_library(std::string_view module, std::string_view name, Values arguments,
                                       CallSite site) {
  Variable callee = whole_.library_value(module, name);
  return apply_variable(callee, types_.lower(callee.declaration->type, callee.frame), std::move(arguments),
                        site);
}

// It has exactly its arguments.
ValueId FunctionLowering::call_external(Variable external, TypeId type, Values arguments,
                                        AssumptionId assumption) {
  const Value& declared = *external.declaration;
  if (!builtin_name(declared).empty()) return builtin(declared, type, std::move(arguments));
  size_t arity = arguments.size();
  CallExternal call;
  if (whole_.sources.is_users(declared.span)) {
    TypeId as_declared = types_.lower(declared.type, external.frame);
    call = whole_.externals.users(declared, types_.parameters_of(as_declared, arity),
                                  types_.result_of(as_declared, arity));
  } else {
    const std::string& unit = whole_.annotations.unit_of(declared.span).name;
    std::string path = unit == "Stdlib" ? "" : unit + ".";
    call.callee = whole_.externals.primitive(declared.symbols.back(), path + std::string(declared.name));
  }
  if (assumption) call.assumption = assumption;
  TypeId result_type = types_.result_of(type, arity);
  ValueId result = emit(call, std::move(arguments), result_type);
  // C leaves the upper half of a 32-bit result undefined.
  bool is_narrow =
      result_type == mir::Types::of(mir::Predefined::int32) && whole_.sources.is_users(declared.span);
  return is_narrow ? primitive(mir::Operator::int32_wrap, {result}, result_type) : result;
}

void FunctionLowering::lower_wrapper(Variable external, TypeId type, const Values& parameters) {
  std::string_view name = builtin_name(*external.declaration);
  CallSite tail{types_.result_of(type, parameters.size()), true};
  if (name == "apply") return deliver(apply_value(parameters[0], {parameters[1]}, tail), Exit{});
  if (name == "revapply") return deliver(apply_value(parameters[1], {parameters[0]}, tail), Exit{});
  deliver(call_external(external, type, parameters, {}), Exit{});
}

}  // namespace miser::lower
