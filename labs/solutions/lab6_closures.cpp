// A solution to lab 6.
#include "6-closures/closures.h"

namespace miser::lab {
namespace {

// A function whose code is known wherever its name is mentioned.
struct Known {
  FunctionId code;
  Variables captures;  // By the names that they have where they are bound.
};

// What the function that is being converted calls the variables from outside it.
using Names = std::map<VariableId, VariableId>;

class Converter {
 public:
  explicit Converter(Program& program) : program_(program), build_(program) {}

  void run() {
    Bindings definitions = std::exchange(program_.definitions, {});
    for (const Binding& each : definitions) known_[each.variable] = {program_.function_bound_by(each)};
    for (FunctionId code : program_.top_level) program_[code].body = convert(program_[code].body, {});
    for (const Binding& each : definitions) lift(known_.at(each.variable));
  }

 private:
  // A variable is bound only once, so one that is bound anywhere inside is not free.
  void find_variables(ExprId id, std::set<VariableId>& used, std::set<VariableId>& bound) {
    if (const Use* use = program_[id].as<Use>()) used.insert(use->variable);
    for_each_binder(program_, id, [&](VariableId variable) { bound.insert(variable); });
    for_each_child(program_, id, [&](ExprId child) { find_variables(child, used, bound); });
  }

  // What these functions, which are defined together, need from the code around them.
  Variables captures_of(const std::vector<FunctionId>& functions) {
    std::set<VariableId> used, bound, captures;
    for (FunctionId function : functions) {
      bound.insert(program_[function].parameters.begin(), program_[function].parameters.end());
      find_variables(program_[function].body, used, bound);
    }
    for (VariableId variable : used) {
      if (auto known = known_.find(variable); known != known_.end()) {
        captures.insert(known->second.captures.begin(), known->second.captures.end());
      } else if (!bound.contains(variable) && !program_[variable].is_global && !program_[variable].constant) {
        captures.insert(variable);
      }
    }
    return {captures.begin(), captures.end()};
  }

  // Closes a function: its captures become its first parameters.
  void lift(const Known& known) {
    Function& function = program_[known.code];
    Names names;
    Variables parameters;
    for (VariableId outer : known.captures) {
      const Variable& original = program_[outer];
      names[outer] = program_.variables.add({.name = original.name, .type = original.type});
      parameters.push_back(names[outer]);
    }
    function.parameters.insert(function.parameters.begin(), parameters.begin(), parameters.end());
    function.capture_count = uint32_t(parameters.size());
    function.body = convert(function.body, names);
    program_.closed.push_back(known.code);
  }

  // The functions of one `let` or `let rec`. They share their captures, so each can call the others.
  void define(std::span<Binding> group) {
    std::vector<FunctionId> functions;
    for (const Binding& binding : group) {
      functions.push_back(program_.function_bound_by(binding));
      known_[binding.variable] = {functions.back()};
    }
    Variables captures = captures_of(functions);
    for (const Binding& binding : group) known_[binding.variable].captures = captures;
    for (const Binding& binding : group) lift(known_[binding.variable]);
  }

  Exprs values_of(const Variables& captures, const Names& names) {
    Exprs values;
    for (VariableId outer : captures)
      values.push_back(build_.use(names.contains(outer) ? names.at(outer) : outer));
    return values;
  }

  const Known* known_function(ExprId id) {
    const Use* use = program_[id].as<Use>();
    return use != nullptr && known_.contains(use->variable) ? &known_.at(use->variable) : nullptr;
  }

  ExprId convert(ExprId id, const Names& names) {
    Expr& expr = program_[id];
    auto here = build_.at(expr.span);
    if (const Known* known = known_function(id))
      return make_closure(build_, known->code, values_of(known->captures, names), expr.type);
    if (const Use* use = expr.as<Use>(); use != nullptr && names.contains(use->variable))
      return build_.add(Use{names.at(use->variable)}, expr.type);
    if (const Lambda* lambda = expr.as<Lambda>()) {
      Known known{lambda->function, captures_of({lambda->function})};
      lift(known);
      return make_closure(build_, known.code, values_of(known.captures, names), expr.type);
    }
    if (Apply* call = expr.as<Apply>(); call != nullptr && known_function(call->function) != nullptr) {
      const Known& known = *known_function(call->function);
      for (ExprId& argument : call->arguments) argument = convert(argument, names);
      return call_known(build_, known.code, values_of(known.captures, names), *call, expr.type);
    }
    if (Bindings* bindings = bindings_of(expr)) {
      Bindings written = std::exchange(*bindings, {});
      for (std::span<Binding> group : groups_of(written)) {
        Binding first = group.front();
        if (program_.function_bound_by(first)) {
          define(group);
        } else {
          bindings->push_back({first.variable, first.value ? convert(first.value, names) : ExprId()});
        }
      }
    }
    for_each_binding_or_child(
        program_, id, [](Binding&) {}, [&](ExprId& child) { child = convert(child, names); });
    return id;
  }

  Program& program_;
  Builder build_;
  std::map<VariableId, Known> known_;
};

}  // namespace

void convert_closures(Program& program) { Converter(program).run(); }

}  // namespace miser::lab
