#include "frontend/closures/convert_closures.h"

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "frontend/closures/free_variables.h"
#include "frontend/closures/static_data.h"
#include "frontend/debug_variables.h"

namespace miser::core {
namespace {

// More are passed in one block. Otherwise a chain of n functions, each calling the last, could have n^2.
constexpr size_t max_captures = 48;

// A variable that is not passed by itself, but in a block of `size` of them.
struct Packed {
  VariableId pack;
  uint32_t index;
  uint32_t size;
};

// What some functions, defined together, see of the function around them. They share it, so each can call the
// others.
struct Environment {
  Variables captures;
  std::unordered_map<VariableId, Packed> packed;  // Each pack is a capture, or is itself packed.
};

class ClosureConversion {
 public:
  ClosureConversion(Program& program, Budget& budget)
      : build_(program), program_(program), usage_(find_usage(program, budget)) {}

  // The top-level code goes first, so that the functions know which globals are constants.
  void run() {
    Bindings definitions = std::exchange(program_.definitions, {});
    for (const Binding& definition : definitions) make_known(definition, &no_environment_);
    for (FunctionId code : program_.top_level) convert_body(code, no_environment_);
    for (const Binding& definition : definitions)
      lift(program_.function_bound_by(definition), no_environment_);
  }

 private:
  struct Known {
    FunctionId code;
    const Environment* environment;
    bool has_closure = false;  // The variable holds one. Else each use as a value makes another.
  };
  struct Current {
    const Environment* environment = nullptr;
    std::unordered_map<VariableId, VariableId> names;  // Its own, for the variables from outside.
    Bindings unpacking;
  };

  // ---- Functions ----

  void make_known(const Binding& binding, const Environment* environment) {
    FunctionId code = program_.function_bound_by(binding);
    known_[binding.variable] = {code, environment};
    if (environment->captures.empty())
      program_[binding.variable].constant = program_.mir.constants.closure(code);
  }

  void convert_body(FunctionId id, const Environment& environment) {
    Function& function = program_[id];
    Setting inside(current_, Current{&environment});
    auto here = build_.at(function.span);
    Variables captures;
    for (VariableId outer : environment.captures) captures.push_back(rename(outer));
    function.parameters.insert(function.parameters.begin(), captures.begin(), captures.end());
    function.capture_count = uint32_t(captures.size());
    ExprId body = convert(function.body);
    function.body = build_.let(std::move(current_.unpacking), body);
  }

  void lift(FunctionId id, const Environment& environment) {
    program_.closed.push_back(id);
    convert_body(id, environment);
  }

  void define_functions(std::span<Binding> group, Bindings& code) {
    auto here = build_.at(program_[group.front().variable].span);
    std::vector<FunctionId> functions;
    for (const Binding& binding : group) {
      functions.push_back(program_.function_bound_by(binding));
      known_[binding.variable] = {functions.back(),
                                  &no_environment_};  // They add nothing to their own captures.
    }
    Environment& environment = capture(functions, code);
    Variables kept = tie_knot(group, environment, code);
    for (const Binding& binding : group) make_known(binding, &environment);
    for (VariableId variable : kept) known_[variable].has_closure = true;
    for (FunctionId function : functions) lift(function, environment);

    // One closure serves all the uses as a value. So the function is `==` to itself, and a loop does not
    // remake it.
    for (const Binding& binding : group) {
      Known& known = known_[binding.variable];
      known.has_closure |= usage_.used_as_value.contains(binding.variable) && !environment.captures.empty();
      build_.span = program_[binding.variable].span;
      if (known.has_closure)
        code.push_back({binding.variable,
                        closure(known.code, captures_of(environment), program_[binding.variable].type)});
    }
    for (uint32_t index = 0; index < kept.size(); ++index)
      code.push_back({{},
                      build_.set_field(knot_shape(kept.size()), index,
                                       build_.use(environment.captures.back()), build_.use(kept[index]))});
  }

  // Functions that need their own closures find them in one more capture, which is filled once those exist.
  Variables tie_knot(std::span<Binding> group, Environment& environment, Bindings& code) {
    Variables kept;
    for (const Binding& binding : group) {
      if (!environment.captures.empty() && usage_.kept_by_own_group.contains(binding.variable))
        kept.push_back(binding.variable);
    }
    if (kept.empty()) return kept;
    // The functions read it as an immutable pack, so the optimiser must not see what it starts as.
    ExprId empty =
        build_.make(knot_shape(kept.size()), Exprs(kept.size(), build_.placeholder(word_type)), word_type);
    environment.captures.push_back(
        add_pack(kept, build_.primitive(Opaque{}, {empty}, word_type), environment, code));
    return kept;
  }

  ShapeId knot_shape(size_t size) {
    return build_.internal_shape("the closures of a recursive function", size, true);
  }
  ShapeId pack_shape(size_t size) { return build_.internal_shape("the captures of a function", size, false); }

  // ---- Captures ----

  Environment& capture(const std::vector<FunctionId>& functions, Bindings& code) {
    Environment& environment = environments_.emplace_back();
    std::unordered_set<VariableId> seen;
    auto add = [&](VariableId variable) {
      if (seen.insert(variable).second) environment.captures.push_back(variable);
    };
    for (FunctionId function : functions) {
      for (auto [variable, as_value] : usage_.free[function]) {
        auto known = known_.find(variable);
        if (known != known_.end() && !(as_value && known->second.has_closure)) {
          std::ranges::for_each(known->second.environment->captures, add);
        } else if (!program_[variable].constant) {
          add(variable);
        }
      }
    }
    if (environment.captures.size() > max_captures) pack_captures(environment, code);
    return environment;
  }

  // What came here in a pack goes on in that pack, so deeply nested functions do not copy it at each level.
  void pack_captures(Environment& inner, Bindings& code) {
    const auto& packed = current_.environment->packed;
    Variables loose;
    std::unordered_set<VariableId> seen;
    for (VariableId variable : inner.captures) {
      for (; packed.contains(variable) && !inner.packed.contains(variable);
           variable = packed.at(variable).pack)
        inner.packed[variable] = packed.at(variable);
      if (!packed.contains(variable) && seen.insert(variable).second) loose.push_back(variable);
    }
    inner.captures = loose;
    if (loose.size() > max_captures)
      inner.captures = {
          add_pack(loose, build_.make(pack_shape(loose.size()), captures_of(inner), word_type), inner, code)};
  }

  VariableId add_pack(const Variables& contents, ExprId block, Environment& environment, Bindings& code) {
    VariableId pack = build_.temporary(word_type);
    code.push_back({pack, block});
    for (uint32_t index = 0; index < contents.size(); ++index)
      environment.packed[contents[index]] = {pack, index, uint32_t(contents.size())};
    return pack;
  }

  VariableId rename(VariableId outer) {
    const Variable& original = program_[outer];
    return current_.names[outer] = program_.variables.add({.name = original.name,
                                                           .type = original.type,
                                                           .span = original.span,
                                                           .describes = original.describes,
                                                           .debugged = debugged_capture(program_, outer)});
  }

  // The variable as the current function has it. A packed one is loaded on entry, if it is ever wanted.
  VariableId local(VariableId variable) {
    if (auto own = current_.names.find(variable); own != current_.names.end()) return own->second;
    auto packed = current_.environment->packed.find(variable);
    if (packed == current_.environment->packed.end()) return variable;
    auto [pack, index, size] = packed->second;
    ExprId value = build_.field(pack_shape(size), index, build_.use(local(pack)), program_[variable].type);
    current_.unpacking.push_back({rename(variable), value});
    return current_.unpacking.back().variable;
  }

  Exprs captures_of(const Environment& environment) {
    Exprs values;
    for (VariableId variable : environment.captures) values.push_back(build_.use(local(variable)));
    return values;
  }

  // ---- Expressions ----

  ExprId closure(FunctionId code, Exprs arguments, TypeId type) {
    return fold_static_data(build_, build_.primitive(mir::MakeClosure{code}, std::move(arguments), type));
  }

  Known anonymous(const Lambda& lambda, Bindings& code) {
    Known known{lambda.function, &capture({lambda.function}, code)};
    lift(known.code, *known.environment);
    return known;
  }

  // `hidden` are the captures and the descriptors.
  ExprId call_known(FunctionId code, Exprs hidden, Apply call, TypeId type) {
    const Function& callee = program_[code];
    size_t arity = callee.parameters.size() - callee.capture_count - callee.descriptor_count;
    Exprs& arguments = call.arguments;
    if (arguments.size() < arity && call.assumption) {  // It is about a call, so there has to be one.
      call.function = closure(code, std::move(hidden), word_type);
      return build_.add(std::move(call), type);
    }
    bool is_partial = arguments.size() < arity;
    auto rest = is_partial ? arguments.end() : arguments.begin() + ptrdiff_t(arity);
    hidden.insert(hidden.end(), arguments.begin(), rest);
    if (is_partial) return closure(code, std::move(hidden), type);
    arguments.erase(arguments.begin(), rest);
    TypeId result = type;
    for (auto later = arguments.rbegin(); later != arguments.rend(); ++later)
      result = program_.mir.types.arrow(build_.type_of(*later), result);
    ExprId first =
        build_.primitive(Call{.callee = code, .assumption = call.assumption}, std::move(hidden), result);
    return arguments.empty() ? first : build_.add(Apply{first, std::move(arguments), {}, true}, type);
  }

  ExprId convert_call(Apply call, TypeId type, Bindings& code) {
    for (ExprId& argument : call.arguments) argument = convert(argument);
    const Expr& head = program_[call.function];
    if (head.as<Lambda>() || (head.as<Use>() && known_.contains(head.as<Use>()->variable))) {
      Known known =
          head.as<Lambda>() ? anonymous(*head.as<Lambda>(), code) : known_.at(head.as<Use>()->variable);
      Exprs hidden = captures_of(*known.environment);
      auto written = call.arguments.begin() + program_[known.code].descriptor_count;
      hidden.insert(hidden.end(), call.arguments.begin(), written);
      call.arguments.erase(call.arguments.begin(), written);
      return call_known(known.code, std::move(hidden), std::move(call), type);
    }
    call.function = convert(call.function);
    ConstantId id = program_[call.function].as<Let>() ? ConstantId() : program_.constant_of(call.function);
    if (const mir::Constant* constant = id ? &program_.mir.constants[id] : nullptr;
        constant && constant->kind == mir::Constant::Kind::closure &&
        constant->items.size() == program_[constant->function()].descriptor_count) {
      Exprs hidden;
      for (ConstantId item : constant->items) hidden.push_back(build_.constant(item, descriptor_type));
      return call_known(constant->function(), std::move(hidden), std::move(call), type);
    }
    return build_.add(std::move(call), type);
  }

  ExprId convert_use(ExprId id, VariableId variable) {
    TypeId type = program_[id].type;
    if (auto known = known_.find(variable); known != known_.end() && !known->second.has_closure)
      return closure(known->second.code, captures_of(*known->second.environment), type);
    VariableId own = local(variable);
    return own == variable ? id : build_.add(Use{own}, type);
  }

  void convert_bindings(Bindings& bindings) {
    Bindings written = std::exchange(bindings, {});
    for (std::span<Binding> group : groups_of(written)) {
      Binding first = group.front();
      if (program_.function_bound_by(first)) {
        define_functions(group, bindings);
        continue;
      }
      if (first.value) first.value = convert(first.value);
      bindings.push_back(first);
      if (first.variable && !program_[first.variable].is_mutable &&
          !program_.is_restricted(program_[first.variable].type))
        program_[first.variable].constant = program_.constant_of(first.value);
    }
  }

  ExprId convert(ExprId id) {
    Expr& expr = program_[id];
    auto here = build_.at(expr.span);
    Bindings packing;
    if (const Use* use = expr.as<Use>()) return convert_use(id, use->variable);
    if (const auto* lambda = expr.as<Lambda>()) {
      Known known = anonymous(*lambda, packing);
      return build_.let(std::move(packing), closure(known.code, captures_of(*known.environment), expr.type));
    }
    if (const auto* call = expr.as<Apply>()) {
      ExprId converted = convert_call(*call, expr.type, packing);
      return build_.let(std::move(packing), converted);
    }
    if (Bindings* bindings = bindings_of(expr)) convert_bindings(*bindings);
    for_each_binding_or_child(
        program_, id, [](Binding&) {}, [&](ExprId& child) { child = convert(child); });
    if (const Let* let = expr.as<Let>(); let && let->bindings.empty() && let->scope == Let::Scope::none)
      return let->body;
    return fold_static_data(build_, id);
  }

  Builder build_;
  Program& program_;
  Usage usage_;
  Environment no_environment_;
  std::deque<Environment> environments_;
  std::unordered_map<VariableId, Known> known_;
  Current current_;
};

}  // namespace

void convert_closures(Program& program, Budget& budget) {
  ClosureConversion(program, budget).run();
  program.stage = Stage::closures;
}

}  // namespace miser::core
