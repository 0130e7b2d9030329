#include "passes/infer/report/static_types.h"

namespace miser::infer {

using namespace mir;

void match_type(const Types& types, TypeId pattern_id, TypeId id, Substitution& bound) {
  if (!pattern_id || !id || types.is_closed(pattern_id)) return;
  const Type& pattern = types[pattern_id];
  const Type& type = types[id];
  if (pattern.kind == Type::Kind::variable && pattern_id != id) bound.emplace(pattern_id, id);
  if (pattern.kind != type.kind || pattern.index != type.index ||
      pattern.arguments.size() != type.arguments.size())
    return;
  for (size_t index = 0; index < type.arguments.size(); ++index) {
    bool repeats = index > 0 && pattern.arguments[index] == pattern.arguments[index - 1];
    if (!repeats) match_type(types, pattern.arguments[index], type.arguments[index], bound);
  }
}

TypeId substitute(Types& types, TypeId type, const Substitution& bound) {
  if (!type || types.is_closed(type)) return type;
  std::vector<TypeId> variables;
  std::vector<TypeId> by;
  for (auto [variable, meaning] : bound) {
    variables.push_back(variable);
    by.push_back(meaning);
  }
  return types.substitute(type, variables, by);
}

namespace {

// Mir keeps no type for a tail call's result, so this may have to look at the callee.
TypeId result_type_within(Program& program, FunctionId id, uint32_t calls_left) {
  const Function& function = program.functions[id];
  for (const Block& block : function.blocks) {
    const Instr& last = block.terminator();
    if (last.is<Return>() && function.types[last.operands.front()])
      return function.types[last.operands.front()];
    if (last.is<CallGeneric>() && is_tail_call(last)) return dyn_type;
  }
  for (const Block& block : function.blocks) {
    const Instr& last = block.terminator();
    if (!is_tail_call(last)) continue;
    TypeId type = last.is<Apply>() ? function.types[last.operands.front()] : TypeId();
    for (size_t count = 1; type && count < last.operands.size(); ++count) {
      type = program.types[type].kind == Type::Kind::arrow ? program.types[type].arguments[1] : TypeId();
    }
    if (const auto* call = last.as<Call>(); call != nullptr && call->callee != id && calls_left > 0) {
      const Function& callee = program.functions[call->callee];
      Substitution bound;
      for (size_t index = 0; index < last.operands.size(); ++index) {
        match_type(program.types, callee.types[callee.parameters()[index]],
                   function.types[last.operands[index]], bound);
      }
      return substitute(program.types, result_type_within(program, call->callee, calls_left - 1), bound);
    }
    if (type) return type;
  }
  return {};
}

}  // namespace

TypeId result_type_of(Program& program, FunctionId function) {
  constexpr uint32_t longest_chain = 100;
  return result_type_within(program, function, longest_chain);
}

}  // namespace miser::infer
