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

// As in `table.(i) x` or `!f x`, where the function is read from the heap.
bool calls_result_of_builtin(const Application& call) {
  bool reads =
      !call.builtin.empty() && call.builtin != "min" && call.builtin != "max" && call.builtin != "identity";
  return reads && call.arguments.size() > call.callee.declaration->external_arity;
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
  return borrows_ ? borrows_->call(call, site) : apply_in_order(call, site);
}

// As under ocamlopt, a function that has to be computed comes before its arguments, and a known one after.
ValueId FunctionLowering::apply_in_order(const Application& call, CallSite site) {
  if (calls_result_of_builtin(call)) {
    auto rest = call.arguments.begin() + ptrdiff_t(call.callee.declaration->external_arity);
    Values own = right_to_left({call.arguments.begin(), rest});
    CallSite first{types_.result_of(type_of(*call.head), own.size()), false,
                   std::exchange(site.assumption, {})};
    site.applies_result = !own.empty();
    ValueId function = apply_head(call, std::move(own), first);
    return apply_value(function, right_to_left({rest, call.arguments.end()}), site);
  }
  if (call.callee.declaration || as<expr::Apply>(*call.head) || is_known_function(*call.head))
    return apply_head(call, right_to_left(call.arguments), site);
  ValueId function = value(*call.head);
  return apply_value(function, right_to_left(call.arguments), site);
}

// Whether it ends, after any `let` and `;`, in a `fun` or in the name of one.
bool FunctionLowering::is_known_function(const Expr& head) {
  if (const auto* let = as<expr::Let>(head)) return is_known_function(*let->body);
  if (const auto* let = as<expr::LetItems>(head)) return is_known_function(*let->body);
  if (const auto* sequence = as<expr::Sequence>(head)) return is_known_function(*sequence->items.back());
  const auto* name = as<expr::Variable>(head);
  if (!name) return as<expr::Function>(head) != nullptr;
  Variable variable = whole_.names.resolve(name->value, frame_);
  if (const TopLevelGroup* group = whole_.usage.group_of(variable)) whole_.usage.analyse(*group);
  return !variable.declaration->symbols.empty() || whole_.usage.usage_of(variable).is_function;
}

// The function is evaluated last. There may be no arguments.
ValueId FunctionLowering::apply_head(const Application& call, Values arguments, CallSite site) {
  const Expr& head = *call.head;
  if (tail_mod_cons_.later_calls.contains(&head)) {
    KnownFunction& later = whole_.later_version(*std::get<Callable>(meaning_of(call.callee)).function);
    return apply_known(later, hidden_arguments(later, type_of(head)), std::move(arguments), site);
  }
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
      AssumptionId assumption = arity > 0 ? std::exchange(site.assumption, {}) : AssumptionId();
      return apply_value(call_external(callee, type, std::move(arguments), assumption), std::move(rest),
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
  site.assumption = {};  // It covers one call.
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

// `f a ~d`, where `f` takes `a ~b ~c ~d`, is `let g = f a in fun ~b -> let h = g ~b in fun ~c -> h ~c ~d`. So
// each stage of `f` runs once, as soon as it has its arguments. Those after the first gap are evaluated
// first.
ValueId FunctionLowering::apply_with_gaps(const Application& call, TypeId type) {
  auto gap = std::find(call.arguments.begin(), call.arguments.end(), nullptr);
  Values later = right_to_left({gap, call.arguments.end()});
  Application first = call;
  first.arguments.assign(call.arguments.begin(), gap);

  std::vector<Argument> arguments;
  Type* arrow = whole_.frames.reveal(call.head->type, frame_);
  for (size_t index = 0; index < call.arguments.size(); ++index, arrow = resolved(arrow->parts[1])) {
    ValueId given = index < first.arguments.size() ? ValueId() : later[index - first.arguments.size()];
    arguments.push_back({given, arrow->label.kind == Label::Kind::optional});
  }
  auto before_gap = std::span(arguments).first(first.arguments.size());
  if (std::all_of(before_gap.begin(), before_gap.end(), [](Argument each) { return each.is_optional; })) {
    for (size_t index = 0; index < before_gap.size(); ++index)
      arguments[index].value = value(*call.arguments[index]);
    return await_gap(apply_head(call, {}, {type_of(*call.head)}), std::move(arguments), type);
  }
  ValueId function = apply_in_order(first, {types_.result_of(type_of(*call.head), before_gap.size())});
  return await_gap(function, {arguments.begin() + std::ssize(before_gap), arguments.end()}, type);
}

// A function of the first argument that is missing.
ValueId FunctionLowering::await_gap(ValueId function, std::vector<Argument> arguments, TypeId type) {
  auto surroundings = std::make_shared<Surroundings>();
  Locals& captures = surroundings->captures;
  captures.push_back(add_local(function));
  for (Argument argument : arguments) {
    if (argument.value) captures.push_back(add_local(argument.value));
  }
  auto fill_gap = [=](FunctionLowering& body, const Values& parameters) {
    std::vector<Argument> filled = arguments;
    auto capture = surroundings->captures.begin();
    ValueId callee = body.values_.at(*capture);
    ValueId given = parameters.front();
    for (Argument& each : filled)
      each.value = each.value ? body.values_.at(*++capture) : std::exchange(given, {});
    body.deliver(body.apply_up_to_gap(callee, std::move(filled), {body.types_.result_of(type, 1), true}),
                 Exit{});
  };
  KnownFunction& waiting = whole_.add_function(
      {"(partial application)", builder_.origin.span, frame_, type, {}, 1, fill_gap, surroundings});
  return closure(waiting, captured_values(waiting), type);
}

// Optional arguments alone make no stage: they wait for the next argument.
ValueId FunctionLowering::apply_up_to_gap(ValueId function, std::vector<Argument> arguments, CallSite site) {
  auto gap = std::find_if(arguments.begin(), arguments.end(), [](Argument each) { return !each.value; });
  Values ready;
  for (auto each = arguments.begin(); each != gap; ++each) ready.push_back(each->value);
  if (gap == arguments.end()) return apply_value(function, std::move(ready), site);
  if (std::any_of(arguments.begin(), gap, [](Argument each) { return !each.is_optional; })) {
    function = apply_value(function, ready, {types_.result_of(type_of(function), ready.size())});
    arguments.erase(arguments.begin(), gap);
  }
  return await_gap(function, std::move(arguments), site.result);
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
  bool is_narrow = whole_.sources.is_users(declared.span) &&
                   program_.types.representation(result_type) == mir::Types::of(mir::Predefined::int32);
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
