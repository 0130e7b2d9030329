#include "passes/infer/report/text.h"

#include <fmt/core.h>

namespace miser::infer {

using mir::TypeId;

// Variables are numbered across the whole program, so they are named afresh.
std::string Text::static_type(TypeId type) {
  constexpr uint32_t largest_shown = 400;
  if (!type || type == mir::word_type || sets_.static_size(type) > largest_shown) return "_";
  return types_.to_string(instantiate(types_, type, [&](size_t number) { return types_.variable(number); }));
}

std::string Text::type(TypeId declared, Element element) {
  if (element == Lattice::bottom) return "never";
  element = lattice_.built(element);
  if (lattice_.kind(element) == ElementKind::injected) return sets_.text(lattice_.run_time_type(element));
  bool is_tuple = declared && types_[declared].kind == mir::Type::Kind::tuple;
  if (!is_tuple || !lattice_.is_about_dyn(element)) return static_type(declared);
  return sets_.text(lattice_.run_time_type(lattice_.inject(declared, element)));
}

Span Text::span(FunctionId id) const {
  const mir::Function& function = program_.functions[id];
  if (function.identity.definition) return program_.provenance.definitions[function.identity.definition].span;
  for (const mir::Instr& instr : function.blocks[entry_block].instrs) {
    if (instr.origin.span.file) return instr.origin.span;
  }
  return {};
}

std::string Text::closure(FunctionId function) const {
  if (!span(function).file) return "fun";
  Position position = sources_.position(span(function));
  return fmt::format("fun@{}:{}", position.line, position.column);
}

std::string Text::name(FunctionId id) const {
  const mir::Function& function = program_.functions[id];
  if (!function.identity.definition)
    return function.parameters().empty() ? "<toplevel>" : function.identity.name;
  const Definition& definition = program_.provenance.definitions[function.identity.definition];
  if (definition.name.empty()) return closure(id);
  bool is_qualified = !sources_.is_users(definition.span) && definition.unit != "Stdlib";
  return is_qualified ? definition.unit + "." + definition.name : definition.name;
}

Substitution Text::described(const InstanceKey& instance) const {
  const std::vector<TypeId>& variables = program_.functions[instance.function].described_variables;
  Substitution known;
  for (size_t index = 0; index < variables.size(); ++index) {
    TypeId type = lattice_.described_type(instance.signature[index]);
    if (variables[index] && type) known[variables[index]] = type;
  }
  return known;
}

std::vector<std::string> Text::arguments(const InstanceKey& instance, const Substitution& use) {
  const mir::Function& function = program_.functions[instance.function];
  MethodId method = inference_.method_of(instance.function);
  std::vector<std::string> texts;
  for (size_t index = function.hidden_parameters; index < instance.signature.size(); ++index) {
    Element argument = instance.signature[index];
    TypeId declared = substitute(types_, function.types[function.parameters()[index]], use);
    if (method && program_.generics.methods[method].has_vararg && index + 1 == instance.signature.size()) {
      const TypeNode& items = sets_[lattice_.run_time_type(argument)];
      for (TypeSet item : items.parts) texts.push_back(sets_.text(item));
      if (items.kind != SetKind::tuple) texts.emplace_back("dyn...");
      if (items.tail) texts.push_back(sets_.list_text(sets_.tuple({}, items.tail)));
    } else if (Elements members = lattice_.alternatives(argument);
               lattice_.kind(members.front()) == ElementKind::closure) {
      texts.push_back(
          separated(members, " or ", [&](Element one) { return closure(lattice_[one].function()); }));
    } else {
      texts.push_back(type(substitute(types_, declared, described(instance)), argument));
    }
  }
  return texts;
}

std::string Text::call(const InstanceKey& instance, const Substitution& use) {
  if (instance.signature.empty()) return name(instance.function);
  return fmt::format("{}({})", name(instance.function), separated(arguments(instance, use), ", "));
}

std::string Text::limit(Limit limit) const {
  return fmt::format("{}={}", flag_of(limit), inference_.limits.*limit);
}

std::string Text::signature(MethodId id) {
  const mir::Method& method = program_.generics.methods[id];
  Substitution names;
  for (TypeId variable : method.static_parameters) names.emplace(variable, types_.variable(names.size()));
  std::string parameters = separated(method.parameters, ", ", [&](TypeId type) {
    return types_.is_closed(type) ? sets_.text(sets_.of(type))
                                  : types_.to_string(substitute(types_, type, names));
  });
  return fmt::format("{}({}{})", program_.generics.functions[method.generic].name, parameters,
                     method.has_vararg ? "..." : "");
}

}  // namespace miser::infer
