#include "frontend/descriptors/pass_descriptors.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <unordered_map>

#include "frontend/descriptors/needs.h"
#include "frontend/descriptors/polymorphic_values.h"
#include "ir/core/builder.h"
#include "support/internal_error.h"

namespace miser::core {
namespace {

// A type that values are cast to, and that a walk over a value of `type` could reach. Else none.
TypeId hidden_part(const Program& program, TypeId type) {
  const mir::Types& types = program.mir.types;
  std::set<TypeId> seen;
  for (TypeId part : program.casts.targets.empty() ? TypeIds() : reachable_types(program, type, seen)) {
    if (types.declaration_of(part) && program.casts.targets.contains(types[part].declaration())) return part;
  }
  return {};
}

class DescriptorPassing {
 public:
  DescriptorPassing(Program& program, std::set<std::string> witnesses, Diagnostics& diagnostics)
      : build_(program),
        program_(program),
        types_(program.mir.types),
        witnesses_(std::move(witnesses)),
        diagnostics_(diagnostics) {}

  void run() {
    for (FunctionId code : program_.top_level) program_[code].body = rewrite(program_[code].body);
    for (Binding& definition : program_.definitions) rewrite(definition);
  }

 private:
  // A local function has one closure for each type that it is used at, made where it is defined. So it is
  // `==` to itself, and a loop does not remake it.
  struct Instances {
    size_t seen_count;  // How many of `bound_` are in scope at the definition.
    std::map<TypeIds, VariableId> closures;
    Bindings code;
  };

  ExprId rewrite(ExprId id) {
    Expr& expr = program_[id];
    auto here = build_.at(expr.span);
    if (const auto* descriptor = expr.as<Descriptor>()) return describe(*descriptor);
    if (takes_descriptors(id)) return instance(id);
    if (Apply* call = expr.as<Apply>(); call && takes_descriptors(call->function)) {
      for (ExprId& argument : call->arguments) argument = rewrite(argument);
      Exprs hidden = describe(arguments_of(call->function));
      call->arguments.insert(call->arguments.begin(), hidden.begin(), hidden.end());
      return id;
    }
    size_t outer = bound_.size();
    if (const Join* join = expr.as<Join>()) {
      for (const Join::Point& point : join->points) {
        for (VariableId parameter : point.parameters) bind(parameter);
      }
    }
    Bindings* bindings = bindings_of(expr);
    for (std::span<Binding> group : bindings ? groups_of(*bindings) : std::vector<std::span<Binding>>()) {
      for (Binding& binding : group) rewrite(binding);
      for (const Binding& binding : group) allow_instances(binding);
      if (group.front().variable) bind(group.front().variable);
    }
    for_each_binding_or_child(
        program_, id, [](Binding&) {}, [&](ExprId& child) { child = rewrite(child); });
    if (bindings && !instances_.empty()) add_instances(*bindings);
    bound_.resize(outer);
    return id;
  }

  void bind(VariableId variable) {
    if (TypeId described = program_[variable].describes)
      program_[variable].is_global ? void(globals_[described] = variable) : bound_.push_back(variable);
  }

  void rewrite(Binding& binding) {
    const TypeIds described = binding.variable ? program_[binding.variable].described : TypeIds();
    Variables parameters;
    for (TypeId variable : described)
      bind(parameters.emplace_back(program_.variables.add({.type = descriptor_type, .describes = variable})));
    if (binding.value) binding.value = rewrite(binding.value);
    if (described.empty()) return;
    bound_.resize(bound_.size() - described.size());
    Function& function = program_[program_.function_bound_by(binding)];
    function.parameters.insert(function.parameters.begin(), parameters.begin(), parameters.end());
    function.descriptor_count = uint32_t(parameters.size());
  }

  // ---- Uses ----

  bool takes_descriptors(ExprId id) const {
    const Use* use = program_[id].as<Use>();
    return use && !use->is_general && !program_[use->variable].described.empty();
  }

  TypeIds arguments_of(ExprId use) const {
    const Variable& variable = program_[program_[use].as<Use>()->variable];
    return instantiate(types_, variable.described, variable.type, program_[use].type);
  }

  ExprId instance(ExprId use) {
    VariableId function = program_[use].as<Use>()->variable;
    TypeIds arguments = arguments_of(use);
    TypeId type = program_[use].type;
    auto shared = instances_.find(function);
    auto is_unseen = [&](TypeId variable) {
      return std::ranges::count(std::span(bound_).subspan(shared->second.seen_count),
                                descriptor_of(variable)) > 0;
    };
    if (shared == instances_.end() ||
        std::ranges::any_of(types_.variables_of(types_.tuple(arguments)), is_unseen))
      return build_.apply(use, describe(arguments), type);
    VariableId& closure = shared->second.closures[arguments];
    if (!closure) {
      auto here = build_.at(program_[function].span);
      closure = build_.temporary(type);
      shared->second.code.push_back({closure, build_.apply(use, describe(arguments), type)});
    }
    return build_.add(Use{closure}, type);
  }

  void allow_instances(const Binding& binding) {
    if (!binding.variable || program_[binding.variable].described.empty() ||
        program_[binding.variable].is_global)
      return;
    if (!program_[program_.function_bound_by(binding)].is_builder())
      instances_[binding.variable].seen_count = bound_.size();
  }

  void add_instances(Bindings& bindings) {
    Bindings written = std::exchange(bindings, {});
    for (std::span<Binding> group : groups_of(written)) {
      bindings.insert(bindings.end(), group.begin(), group.end());
      for (const Binding& binding : group) {
        if (auto made = instances_.extract(binding.variable))
          bindings.insert(bindings.end(), made.mapped().code.begin(), made.mapped().code.end());
      }
    }
  }

  // ---- Descriptors ----

  VariableId descriptor_of(TypeId variable) {
    auto local = std::find_if(bound_.rbegin(), bound_.rend(),
                              [&](VariableId each) { return program_[each].describes == variable; });
    return local == bound_.rend() ? globals_[variable] : *local;
  }

  ExprId describe(const Descriptor& wanted) {
    if (!wanted.witness.empty() && !witnesses_.contains(wanted.witness))
      return build_.placeholder(descriptor_type);
    ExprId descriptor = describe(wanted.type, wanted.is_inspected);
    for (uint32_t index : wanted.path)
      descriptor = build_.call_runtime("miser_descriptor_argument", "a type's argument",
                                       {descriptor, build_.integer(index)}, descriptor_type);
    return descriptor;
  }

  Exprs describe(const TypeIds& types) {
    Exprs descriptors;
    for (TypeId type : types) descriptors.push_back(describe(type, true));
    return descriptors;
  }

  // Any type will do for a variable that has no values. Only injection can tell which, and the language says
  // `dyn`.
  ExprId describe(TypeId type, bool is_inspected) {
    type = described_part(types_, type);
    TypeIds empty = types_.variables_of(type);
    std::erase_if(empty, [&](TypeId variable) { return bool(descriptor_of(variable)); });
    for (TypeId variable : empty) {
      if (!program_.uninhabited.contains(variable))
        internal_error(
            fmt::format("a variable of the type `{}` has no descriptor in scope", types_.to_string(type)));
    }
    if (is_inspected) refuse_if_blind(type, empty);
    type = types_.substitute(type, empty, TypeIds(empty.size(), dyn_type));
    if (types_.is_closed(type))
      return build_.constant(program_.mir.constants.descriptor(type), descriptor_type);
    Exprs parts;
    for (TypeId variable : types_.variables_of(type)) parts.push_back(build_.use(descriptor_of(variable)));
    if (types_[type].kind == mir::Type::Kind::variable) return parts.front();
    return build_.primitive(mir::Describe{type}, std::move(parts), descriptor_type);
  }

  // `empty` are the variables that have no descriptor. A cast or a pattern may still have given them values.
  void refuse_if_blind(TypeId type, const TypeIds& empty) {
    auto refuse = [&](const std::string& what, Span cause, const char* why) {
      if (!refused_.insert(build_.span).second) return;
      diagnostics_.error(Code::unsupported, build_.span, "comparing or hashing " + what + " is not supported")
          .note(cause, why)
          .hint("compare or hash them at their own type, with an annotation if need be");
    };
    const char* by_cast = "this cast hides the type, and values do not carry theirs";
    for (TypeId variable : empty) {
      if (program_.undescribed.contains(variable))
        refuse("values whose type is known only inside a tag", program_.undescribed.at(variable),
               "this constructor has no argument to carry the type, and its index has it only in a "
               "polymorphic variant");
      if (program_.casts.variables.contains(variable))
        refuse("values whose type only a cast gives", program_.casts.variables.at(variable), by_cast);
    }
    if (TypeId hidden = hidden_part(program_, type))
      refuse(fmt::format("through `{}`", types_.to_string(hidden)),
             program_.casts.targets.at(types_[hidden].declaration()), by_cast);
  }

  Builder build_;
  Program& program_;
  mir::Types& types_;
  std::set<std::string> witnesses_;  // Those that are needed.
  Diagnostics& diagnostics_;
  Variables bound_;  // The local descriptors in scope, innermost last.
  std::unordered_map<TypeId, VariableId> globals_;
  std::unordered_map<VariableId, Instances> instances_;
  std::set<Span> refused_;
};

}  // namespace

void pass_descriptors(Program& program, Budget& budget, Diagnostics& diagnostics) {
  std::set<std::string> witnesses = find_needs(program);
  add_builders(program, budget);
  DescriptorPassing(program, std::move(witnesses), diagnostics).run();
  program.stage = Stage::descriptors;
}

}  // namespace miser::core
