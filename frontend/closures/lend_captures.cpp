#include "frontend/closures/lend_captures.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/closures/find_captures.h"
#include "frontend/debug_variables.h"
#include "ir/core/builder.h"

namespace miser::core {
namespace {

constexpr uint32_t first_hidden_region = 256;  // Above those of any signature.

struct CaptureLending {
  struct Hidden {
    VariableId outer;  // None for the `()` of a function that captures only marked parameters.
    VariableId parameter;
  };
  Program& program;
  const FunctionUses& uses;
  Builder build{program};
  mir::Types& types = program.mir.types;
  Table<FunctionId, std::vector<Hidden>> added{program.functions.size()};
  FunctionId current;

  void run(const Table<FunctionId, Captures>& captures) {
    for (FunctionId function : captures.ids()) {
      if (!captures[function].empty()) add_parameters(function, captures[function]);
    }
    for (FunctionId function : program.outermost_functions()) rewrite_body(function);
  }

  // ---- Functions ----

  // An immutable borrow is passed on, and the rest are lent.
  bool is_passed_on(VariableId outer) const {
    return !program[outer].is_mutable && llbc::is_borrow(program[outer].type, types);
  }

  TypeId borrow_type(bool is_mutable, TypeId target) {
    std::string name = is_mutable ? "&mut" : "&";
    for (mir::DeclarationId id : types.declarations.ids()) {
      if (types.declarations[id].is_borrow && types.declarations[id].name == name)
        return types.named(id, {target});
    }
    return types.named(types.declarations.add({.name = name, .arity = 1, .is_borrow = true}), {target});
  }

  // Each borrow is in a region of its own, so none can be returned, or stored in another.
  void add_parameters(FunctionId id, const Captures& captures) {
    Function& function = program[id];
    std::vector<llbc::RegionId> regions;
    for (auto [outer, capture] : captures) {
      Variable variable = program[outer];
      if (variable.marked_arrows > 0) continue;  // It is a word, which the closure can just hold.
      bool is_lent = !is_passed_on(outer);
      TypeId type =
          borrow_type(capture.is_mutable, is_lent ? variable.type : types[variable.type].arguments.front());
      Variable parameter{.name = variable.name, .type = type, .span = variable.span, .is_tracked = true};
      parameter.is_capture = is_lent;
      parameter.debugged = debugged_capture(program, outer, is_lent);
      added[id].push_back({outer, program.variables.add(std::move(parameter))});
      for (size_t index = 0; index < llbc::borrows_in(type, types).size(); ++index)
        regions.push_back(
            function.region_names.add(fmt::format("'{}{}", variable.name, std::string(index, '!'))));
    }
    if (added[id].empty()) added[id].push_back({{}, build.temporary(unit_type)});
    function.regions.insert(function.regions.begin(), regions.begin(), regions.end());
    function.lent_count = uint32_t(added[id].size());
    for (auto each = added[id].rbegin(); each != added[id].rend(); ++each)
      function.parameters.insert(function.parameters.begin(), each->parameter);
  }

  TypeId with_hidden(FunctionId function, TypeId type) {
    for (auto each = added[function].rbegin(); each != added[function].rend(); ++each)
      type = types.arrow(program[each->parameter].type, type);
    return type;
  }

  void rewrite_body(FunctionId function) {
    Setting inside(current, function);
    program[function].body = rewrite(program[function].body);
  }

  // ---- Captured variables ----

  VariableId parameter_for(VariableId outer) const {
    auto found = std::ranges::find(added[current], outer, &Hidden::outer);
    return found == added[current].end() ? VariableId() : found->parameter;
  }

  void rewrite(Place& place) {
    VariableId parameter = parameter_for(program.variable_of(place.root));
    if (!parameter) return;
    auto here = build.at(program[place.root].span);
    place.root = build.use(parameter);
    if (program[parameter].is_capture)
      place.path.insert(place.path.begin(), {llbc::Projection::Kind::target});
  }

  ExprId rewrite(ExprId id) {
    Expr& expr = program[id];
    auto here = build.at(expr.span);
    if (const Use* use = expr.as<Use>()) {
      VariableId parameter = parameter_for(use->variable);
      if (!parameter) return id;
      return program[parameter].is_capture ? build.load_through(build.use(parameter), expr.type)
                                           : build.add(Use{parameter}, expr.type);
    }
    if (const auto* lambda = expr.as<Lambda>()) {
      expr.type = with_hidden(lambda->function, expr.type);
      rewrite_body(lambda->function);
      return id;
    }
    if (expr.as<Apply>() && involves_captures(id)) return lend_to(id, {});
    if (const auto* transfer = expr.as<Transfer>(); transfer && involves_captures(transfer->call))
      return lend_to(transfer->call, *transfer);

    for_each_binder(program, id, [&](VariableId variable) {
      if (FunctionId function = uses.function_in(build.use(variable)))
        program[variable].type = with_hidden(function, program[variable].type);
    });
    for_each_child(program, id, [&](ExprId& child) { child = rewrite(child); });
    for_each_place(expr, [&](Place& place) { rewrite(place); });
    const auto* assign = expr.as<Assign>();
    VariableId parameter = assign ? parameter_for(assign->variable) : VariableId();
    return parameter ? build.set_field(build.target_shape(), 0, build.use(parameter), assign->value) : id;
  }

  // ---- Uses of functions that capture ----

  bool captures(ExprId value) const {
    return uses.function_in(value) && !added[uses.function_in(value)].empty();
  }

  bool involves_captures(ExprId id) const {
    const auto* call = program[id].as<Apply>();
    return call && (captures(call->function) ||
                    std::ranges::any_of(call->arguments, [&](ExprId each) { return captures(each); }));
  }

  ExprId borrow_for(Hidden hidden) {
    if (!hidden.outer) return build.unit();
    TypeId type = program[hidden.parameter].type;
    Place place{.root = build.use(hidden.outer), .span = build.span};
    if (is_passed_on(hidden.outer)) place.path = {{llbc::Projection::Kind::target}};
    ExprId code = is_passed_on(hidden.outer) ? place.root : build.add(Address{place.root}, type);
    return rewrite(build.add(Access{Access::Kind::lend, place, code}, type));
  }

  // Applies the function to its hidden arguments, which join those of the transfer.
  Apply lend_to_function(ExprId value, Bindings& code, Transfer& transfer) {
    auto here = build.at(program[value].span);
    FunctionId function = uses.function_in(value);
    const Use* name = program[value].as<Use>();
    Apply lent{name ? build.add(*name, with_hidden(function, program[value].type)) : rewrite(value)};
    for (Hidden hidden : added[function]) {
      lent.arguments.push_back(build.atom(code, borrow_for(hidden)));
      if (!hidden.outer) continue;
      program[code.back().variable].name = program[hidden.outer].name;
      program[code.back().variable].is_capture = true;
      size_t position = 0;
      for (ExprId earlier : transfer.arguments)
        position += llbc::borrows_in(build.type_of(earlier), types).size();
      for (size_t count = llbc::borrows_in(program[hidden.parameter].type, types).size(); count > 0; --count)
        transfer.regions.insert(transfer.regions.begin() + ptrdiff_t(position),
                                first_hidden_region + transfer.regions.size());
      transfer.arguments.push_back(lent.arguments.back());
      ++transfer.lent_count;
    }
    return lent;
  }

  // The borrows are taken after the other operands.
  ExprId lend_to(ExprId id, Transfer transfer) {
    Apply call = *program[id].as<Apply>();
    Bindings code;
    for (auto argument = call.arguments.rbegin(); argument != call.arguments.rend(); ++argument) {
      if (captures(*argument)) continue;
      *argument = rewrite(*argument);
      if (!program.is_atom(*argument)) *argument = build.atom(code, *argument);
    }
    for (ExprId& argument : call.arguments) {
      if (!captures(argument)) continue;
      TypeId type = build.type_of(argument);
      auto here = build.at(program[argument].span);
      argument = build.add(lend_to_function(argument, code, transfer), type);
      transfer.passes_frame_closure = true;
    }
    if (captures(call.function)) {
      Apply lent = lend_to_function(call.function, code, transfer);
      call.function = lent.function;
      call.arguments.insert(call.arguments.begin(), lent.arguments.begin(), lent.arguments.end());
    } else {
      call.function = rewrite(call.function);
    }
    TypeId type = build.type_of(id);
    transfer.call = build.add(std::move(call), type);
    return build.let(std::move(code), build.add(std::move(transfer), type));
  }
};

}  // namespace

void lend_captures(Program& program, Diagnostics& diagnostics) {
  if (program.has_borrows) {
    FunctionUses uses(program);
    Table<FunctionId, Captures> captures = find_captures(program, uses);
    if (!check_captures(program, uses, captures, diagnostics)) return;
    CaptureLending{program, uses}.run(captures);
  }
  program.stage = Stage::captures;
}

}  // namespace miser::core
