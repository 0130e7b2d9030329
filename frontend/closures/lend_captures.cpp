#include "frontend/closures/lend_captures.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/closures/find_captures.h"
#include "frontend/debug_variables.h"
#include "ir/core/builder.h"

namespace miser::core {
namespace {

constexpr uint32_t first_hidden_region = 256;  // Above those of any signature.

class CaptureLending {
 public:
  CaptureLending(Program& program, const FunctionUses& uses, const Table<FunctionId, Captures>& captures)
      : build_(program), program_(program), types_(program.mir.types), uses_(uses), hidden_(captures.size()) {
    for (FunctionId function : captures.ids()) {
      if (!captures[function].empty()) add_parameters(function, captures[function]);
    }
  }

  void run() {
    for (FunctionId function : program_.outermost_functions()) rewrite_body(function);
  }

 private:
  struct Hidden {
    VariableId outer;  // None for the `()` of a function that captures only marked parameters.
    VariableId parameter;
  };

  // ---- Functions ----

  // An immutable borrow is passed on, and the rest are lent.
  bool is_passed_on(VariableId outer) const {
    return !program_[outer].is_mutable && llbc::is_borrow(program_[outer].type, types_);
  }

  TypeId borrow_type(bool is_mutable, TypeId target) {
    std::string name = is_mutable ? "&mut" : "&";
    for (mir::DeclarationId id : types_.declarations.ids()) {
      if (types_.declarations[id].is_borrow && types_.declarations[id].name == name)
        return types_.named(id, {target});
    }
    return types_.named(types_.declarations.add({.name = name, .arity = 1, .is_borrow = true}), {target});
  }

  // Each borrow is in a region of its own, so none can be returned, or stored in another.
  void add_parameters(FunctionId id, const Captures& captures) {
    Function& function = program_[id];
    std::vector<llbc::RegionId> regions;
    for (auto [outer, capture] : captures) {
      Variable variable = program_[outer];
      if (variable.marked_arrows > 0) continue;  // It is a word, which the closure can just hold.
      TypeId target = is_passed_on(outer) ? types_[variable.type].arguments.front() : variable.type;
      TypeId type = borrow_type(capture.is_mutable, target);
      hidden_[id].push_back({outer, program_.variables.add({.name = variable.name,
                                                            .type = type,
                                                            .span = variable.span,
                                                            .is_tracked = true,
                                                            .is_capture = !is_passed_on(outer),
                                                            .debugged = debugged_capture(
                                                                program_, outer, !is_passed_on(outer))})});
      for (size_t index = 0; index < llbc::borrows_in(type, types_).size(); ++index)
        regions.push_back(
            function.region_names.add(fmt::format("'{}{}", variable.name, std::string(index, '!'))));
    }
    if (hidden_[id].empty()) hidden_[id].push_back({{}, build_.temporary(unit_type)});
    function.regions.insert(function.regions.begin(), regions.begin(), regions.end());
    function.lent_count = uint32_t(hidden_[id].size());
    for (auto each = hidden_[id].rbegin(); each != hidden_[id].rend(); ++each)
      function.parameters.insert(function.parameters.begin(), each->parameter);
  }

  TypeId with_hidden(FunctionId function, TypeId type) {
    for (auto each = hidden_[function].rbegin(); each != hidden_[function].rend(); ++each)
      type = types_.arrow(program_[each->parameter].type, type);
    return type;
  }

  void rewrite_body(FunctionId function) {
    Setting inside(current_, function);
    program_[function].body = rewrite(program_[function].body);
  }

  // ---- Captured variables ----

  VariableId parameter_for(VariableId outer) const {
    auto found = std::ranges::find(hidden_[current_], outer, &Hidden::outer);
    return found == hidden_[current_].end() ? VariableId() : found->parameter;
  }

  void rewrite(Place& place) {
    VariableId parameter = parameter_for(program_[place.root].as<Use>()->variable);
    if (!parameter) return;
    auto here = build_.at(program_[place.root].span);
    place.root = build_.use(parameter);
    if (program_[parameter].is_capture)
      place.path.insert(place.path.begin(), {llbc::Projection::Kind::target});
  }

  ExprId rewrite(ExprId id) {
    Expr& expr = program_[id];
    auto here = build_.at(expr.span);
    if (const Use* use = expr.as<Use>()) {
      VariableId parameter = parameter_for(use->variable);
      if (!parameter) return id;
      return program_[parameter].is_capture ? build_.load_through(build_.use(parameter), expr.type)
                                            : build_.add(Use{parameter}, expr.type);
    }
    if (const auto* lambda = expr.as<Lambda>()) {
      expr.type = with_hidden(lambda->function, expr.type);
      rewrite_body(lambda->function);
      return id;
    }
    if (expr.as<Apply>() && involves_captures(id)) return lend_to(id, {});
    if (const auto* transfer = expr.as<Transfer>(); transfer && involves_captures(transfer->call))
      return lend_to(transfer->call, *transfer);

    for_each_binder(program_, id, [&](VariableId variable) {
      if (FunctionId function = uses_.function_in(build_.use(variable)))
        program_[variable].type = with_hidden(function, program_[variable].type);
    });
    for_each_child(program_, id, [&](ExprId& child) { child = rewrite(child); });
    for_each_place(expr, [&](Place& place) { rewrite(place); });
    const auto* assign = expr.as<Assign>();
    VariableId parameter = assign ? parameter_for(assign->variable) : VariableId();
    return parameter ? build_.set_field(build_.target_shape(), 0, build_.use(parameter), assign->value) : id;
  }

  // ---- Uses of functions that capture ----

  bool captures(ExprId value) const {
    return uses_.function_in(value) && !hidden_[uses_.function_in(value)].empty();
  }

  bool involves_captures(ExprId id) const {
    const auto* call = program_[id].as<Apply>();
    return call && (captures(call->function) ||
                    std::ranges::any_of(call->arguments, [&](ExprId each) { return captures(each); }));
  }

  ExprId borrow_for(Hidden hidden) {
    if (!hidden.outer) return build_.unit();
    TypeId type = program_[hidden.parameter].type;
    Place place{.root = build_.use(hidden.outer), .span = build_.span};
    if (is_passed_on(hidden.outer)) place.path = {{llbc::Projection::Kind::target}};
    ExprId code = is_passed_on(hidden.outer) ? place.root : build_.add(Address{place.root}, type);
    return rewrite(build_.add(Access{Access::Kind::lend, place, code}, type));
  }

  // Applies the function to its hidden arguments, which join those of the transfer.
  Apply lend_to_function(ExprId value, Bindings& code, Transfer& transfer) {
    auto here = build_.at(program_[value].span);
    FunctionId function = uses_.function_in(value);
    const Use* name = program_[value].as<Use>();
    Apply lent{name ? build_.add(*name, with_hidden(function, program_[value].type)) : rewrite(value)};
    for (Hidden hidden : hidden_[function]) {
      lent.arguments.push_back(build_.atom(code, borrow_for(hidden)));
      if (!hidden.outer) continue;
      program_[code.back().variable].name = program_[hidden.outer].name;
      program_[code.back().variable].is_capture = true;
      size_t position = 0;
      for (ExprId earlier : transfer.arguments)
        position += llbc::borrows_in(build_.type_of(earlier), types_).size();
      for (size_t count = llbc::borrows_in(program_[hidden.parameter].type, types_).size(); count > 0;
           --count)
        transfer.regions.insert(transfer.regions.begin() + ptrdiff_t(position),
                                first_hidden_region + transfer.regions.size());
      transfer.arguments.push_back(lent.arguments.back());
      ++transfer.lent_count;
    }
    return lent;
  }

  // The borrows are taken after the other operands.
  ExprId lend_to(ExprId id, Transfer transfer) {
    Apply call = *program_[id].as<Apply>();
    Bindings code;
    for (auto argument = call.arguments.rbegin(); argument != call.arguments.rend(); ++argument) {
      if (captures(*argument)) continue;
      *argument = rewrite(*argument);
      if (!program_.is_atom(*argument)) *argument = build_.atom(code, *argument);
    }
    for (ExprId& argument : call.arguments) {
      if (!captures(argument)) continue;
      TypeId type = build_.type_of(argument);
      auto here = build_.at(program_[argument].span);
      argument = build_.add(lend_to_function(argument, code, transfer), type);
      transfer.passes_frame_closure = true;
    }
    if (captures(call.function)) {
      Apply lent = lend_to_function(call.function, code, transfer);
      call.function = lent.function;
      call.arguments.insert(call.arguments.begin(), lent.arguments.begin(), lent.arguments.end());
    } else {
      call.function = rewrite(call.function);
    }
    TypeId type = build_.type_of(id);
    transfer.call = build_.add(std::move(call), type);
    return build_.let(std::move(code), build_.add(std::move(transfer), type));
  }

  Builder build_;
  Program& program_;
  mir::Types& types_;
  const FunctionUses& uses_;
  Table<FunctionId, std::vector<Hidden>> hidden_;
  FunctionId current_;
};

}  // namespace

void lend_captures(Program& program, Diagnostics& diagnostics) {
  if (program.has_borrows) {
    FunctionUses uses(program);
    Table<FunctionId, Captures> captures = find_captures(program, uses);
    if (!check_captures(program, uses, captures, diagnostics)) return;
    CaptureLending(program, uses, captures).run();
  }
  program.stage = Stage::captures;
}

}  // namespace miser::core
