#include "passes/infer/report/text.h"

#include <fmt/core.h>

namespace miser::infer {

using mir::TypeId;

std::string join_texts(const std::vector<std::string>& texts, std::string_view separator) {
  std::string text;
  for (const std::string& part : texts) text.append(&part == texts.data() ? "" : separator).append(part);
  return text;
}

// Variables are numbered across the whole program, so they are named afresh.
std::string Text::static_type(TypeId type) {
  constexpr uint32_t largest_shown = 400;
  mir::Types& types = inference_.program.types;
  if (!type || type == mir::word_type || inference_.sets.static_size(type) > largest_shown) return "_";
  std::vector<TypeId> variables = types.variables_of(type);
  std::vector<TypeId> renamed;
  while (renamed.size() < variables.size()) renamed.push_back(types.variable(uint32_t(renamed.size())));
  return types.to_string(types.substitute(type, variables, renamed));
}

std::string Text::type(TypeId declared, Element element) {
  Lattice& lattice = inference_.lattice;
  if (element == Lattice::bottom) return "never";
  element = lattice.built(element);
  if (lattice.kind(element) == ElementKind::injected)
    return inference_.sets.text(lattice.run_time_type(element));
  bool is_tuple = declared && inference_.program.types[declared].kind == mir::Type::Kind::tuple;
  if (!is_tuple || !lattice.is_about_dyn(element)) return static_type(declared);
  return inference_.sets.text(lattice.run_time_type(lattice.inject(declared, element)));
}

Span Text::span(FunctionId id) const {
  const mir::Function& function = inference_.program.functions[id];
  if (function.identity.definition)
    return inference_.program.provenance.definitions[function.identity.definition].span;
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
  const mir::Function& function = inference_.program.functions[id];
  if (!function.identity.definition)
    return function.parameters().empty() ? "<toplevel>" : function.identity.name;
  const Definition& definition = inference_.program.provenance.definitions[function.identity.definition];
  if (definition.name.empty()) return closure(id);
  bool is_qualified = !sources_.is_users(definition.span) && definition.unit != "Stdlib";
  return is_qualified ? definition.unit + "." + definition.name : definition.name;
}

std::vector<std::string> Text::arguments(const Instance& instance, const std::vector<TypeId>& given_types) {
  const mir::Function& function = inference_.program.functions[instance.function];
  Lattice& lattice = inference_.lattice;
  std::vector<TypeId> variables;
  Bindings bindings;
  for (size_t index = 0; index < function.described_variables.size(); ++index) {
    if (!function.described_variables[index]) continue;
    variables.push_back(function.described_variables[index]);
    bindings.push_back(lattice.described_type(instance.signature[index]));
  }

  MethodId method = inference_.method_of(instance.function);
  std::vector<std::string> texts;
  for (size_t index = function.hidden_parameters; index < instance.signature.size(); ++index) {
    Element argument = instance.signature[index];
    TypeId declared = given_types.empty() ? function.types[function.parameters()[index]] : given_types[index];
    if (declared) declared = instantiate(inference_.program.types, declared, variables, bindings);
    if (method && inference_.program.generics.methods[method].has_vararg &&
        index + 1 == instance.signature.size()) {
      const TypeNode& items = inference_.sets[lattice.run_time_type(argument)];
      for (TypeSet item : items.parts) texts.push_back(inference_.sets.text(item));
      if (items.kind != SetKind::tuple) texts.emplace_back("dyn...");
      if (items.tail) texts.push_back(inference_.sets.list_text(inference_.sets.tuple({}, items.tail)));
    } else if (Elements members = lattice.alternatives(argument);
               lattice.kind(members.front()) == ElementKind::closure) {
      std::vector<std::string> closures;
      for (Element member : members) closures.push_back(closure(lattice[member].function()));
      texts.push_back(join_texts(closures, " or "));
    } else {
      texts.push_back(type(declared, argument));
    }
  }
  return texts;
}

std::string Text::call(const Instance& instance, const std::vector<TypeId>& types) {
  if (instance.signature.empty()) return name(instance.function);
  return fmt::format("{}({})", name(instance.function), join_texts(arguments(instance, types)));
}

std::string Text::limit(Limit limit) const {
  return fmt::format("{}={}", flag_of(limit), inference_.limits.*limit);
}

std::string Text::signature(MethodId id) {
  const mir::Method& method = inference_.program.generics.methods[id];
  mir::Types& types = inference_.program.types;
  Bindings names;
  while (names.size() < method.static_parameters.size())
    names.push_back(types.variable(uint32_t(names.size())));
  std::vector<std::string> texts;
  for (TypeId parameter : method.parameters) {
    texts.push_back(types.is_closed(parameter)
                        ? inference_.sets.text(inference_.sets.of(parameter))
                        : types.to_string(instantiate(types, parameter, method.static_parameters, names)));
  }
  return fmt::format("{}({}{})", inference_.program.generics.functions[method.generic].name,
                     join_texts(texts), method.has_vararg ? "..." : "");
}

}  // namespace miser::infer
