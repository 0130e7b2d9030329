#include "passes/infer/report/query.h"

#include <fmt/core.h>

#include "passes/infer/report/text.h"
#include "support/internal_error.h"

namespace miser::infer {
namespace {

using namespace mir;

constexpr std::string_view types_name = "miser'query'types";
constexpr std::string_view call_name = "miser'query'call";

// Splits at the commas that are outside all parentheses.
std::vector<std::string_view> split_types(std::string_view text) {
  std::vector<std::string_view> types;
  size_t start = 0;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
    if (depth < 0) return {};
    if (text[at] != ',' || depth > 0) continue;
    types.push_back(text.substr(start, at - start));
    start = at + 1;
  }
  types.push_back(text.substr(start));
  return types;
}

FunctionId function_named(const Program& program, std::string_view name) {
  for (FunctionId id : program.functions.ids()) {
    DefinitionId definition = program.functions[id].identity.definition;
    if (definition && program.provenance.definitions[definition].name == name) return id;
  }
  internal_error("the query was not lowered");
}

// A variable that stands bare, and for two different types, can still be `dyn`.
Substitution bind_variables(Types& types, const std::vector<TypeId>& parameters,
                            const std::vector<TypeId>& given) {
  Substitution bound;
  auto is_bare = [&](size_t index) { return types[parameters[index]].kind == Type::Kind::variable; };
  for (size_t index = 0; index < given.size(); ++index) {
    if (!is_bare(index)) match_type(types, parameters[index], erasure(types, given[index]), bound);
  }
  Substitution bare;
  for (size_t index = 0; index < given.size(); ++index) {
    if (!is_bare(index)) continue;
    auto [place, is_new] = bare.emplace(parameters[index], erasure(types, given[index]));
    bool has_dyn = place->second == dyn_type || erasure(types, given[index]) == dyn_type;
    if (has_dyn) place->second = dyn_type;
  }
  bound.merge(bare);
  return bound;
}

}  // namespace

std::optional<std::string> query_source(std::string_view call) {
  while (call.ends_with(' ')) call.remove_suffix(1);
  size_t open = call.find('(', call.starts_with('(') ? call.find(')') : 0);  // `( + )(int, int)`
  if (open == std::string_view::npos || open == 0 || !call.ends_with(')')) return std::nullopt;
  std::string typed;
  std::string names;
  size_t count = 0;
  for (std::string_view type : split_types(call.substr(open + 1, call.size() - open - 2))) {
    if (type.find_first_not_of(' ') == std::string_view::npos) return std::nullopt;
    typed += fmt::format(" (_ : {})", type);
    names += fmt::format(" argument'{}", ++count);
  }
  if (count == 0) return std::nullopt;
  // Inside `open struct`, neither is exported.
  return fmt::format(
      "\n;;\nopen struct\nmethod {}{} = ()\nlet {}{} = let result = {}{} in [%return result]\nend\n",
      types_name, typed, call_name, names, call.substr(0, open), names);
}

QueryAnswer answer_query(Program& program, const Sources& sources, const Limits& limits) {
  Inference inference(program, limits);
  inference.infer_program();  // For the elements of the top-level values.
  inference.forget_instances();
  Text text(inference, sources);

  const std::vector<TypeId>& given =
      program.generics.methods[inference.method_of(function_named(program, types_name))].parameters;
  FunctionId query = function_named(program, call_name);
  const Function& function = program.functions[query];
  std::vector<TypeId> parameters = function.types_of(function.parameters());
  parameters.erase(parameters.begin(), parameters.begin() + function.hidden_parameters);
  Substitution bound = bind_variables(program.types, parameters, given);

  Elements signature;
  for (TypeId variable : function.described_variables)
    signature.push_back(inference.lattice.descriptor(bound.contains(variable) ? bound[variable] : dyn_type));
  for (size_t index = 0; index < given.size(); ++index) {
    TypeId type = substitute(program.types, parameters[index], bound);
    TypeSet content = inference.sets.of(given[index]);
    bool is_open = !program.types.is_closed(type) && program.types.is_closed(given[index]);
    if (is_open || !inference.sets.is_subtype(content, inference.sets.of(type))) {
      return {true, fmt::format("argument {} is `{}`, but the function takes `{}`", index + 1,
                                inference.sets.text(content), text.type(type, Lattice::any))};
    }
    signature.push_back(
        inference.lattice.widen(inference.lattice.project(type, inference.lattice.injected(content))));
  }
  InstanceId instance = inference.infer(query, std::move(signature), inference.methods.last_world());
  return {false, text.type(substitute(program.types, function.results.front(), bound),
                           inference.instances[instance].result)};
}

}  // namespace miser::infer
