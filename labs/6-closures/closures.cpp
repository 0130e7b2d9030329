// Lab 6: closure conversion. README.md is the handout.
//
// As it stands, it is right for programs in which no function uses a local variable from outside it.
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
  // What these functions, which are defined together, need from the code around them.
  Variables captures_of(const std::vector<FunctionId>& functions) {
    // Your code: their free variables.
    return {};
  }

  // Closes a function: its captures become its first parameters.
  void lift(const Known& known) {
    Function& function = program_[known.code];
    Names names;
    // Your code: add a new variable for each capture, to `names` and to the parameters. Set `capture_count`.
    function.body = convert(function.body, names);
    program_.closed.push_back(known.code);
  }

  // The functions of one `let` or `let rec`. They share their captures, so each can call the others.
  void define(std::span<Binding> group) {
    // Your code: give them their captures.
    for (const Binding& binding : group) known_[binding.variable] = {program_.function_bound_by(binding)};
    for (const Binding& binding : group) lift(known_[binding.variable]);
  }

  const Known* known_function(ExprId id) {
    const Use* use = program_[id].as<Use>();
    return use != nullptr && known_.contains(use->variable) ? &known_.at(use->variable) : nullptr;
  }

  ExprId convert(ExprId id, const Names& names) {
    Expr& expr = program_[id];
    auto here = build_.at(expr.span);
    // Your code: pass the captures, by the names that they have here, and rename each use of one.
    if (const Known* known = known_function(id)) return make_closure(build_, known->code, {}, expr.type);
    if (const Lambda* lambda = expr.as<Lambda>()) {
      Known known{lambda->function, captures_of({lambda->function})};
      lift(known);
      return make_closure(build_, known.code, {}, expr.type);
    }
    if (Apply* call = expr.as<Apply>(); call != nullptr && known_function(call->function) != nullptr) {
      const Known& known = *known_function(call->function);
      for (ExprId& argument : call->arguments) argument = convert(argument, names);
      return call_known(build_, known.code, {}, *call, expr.type);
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
