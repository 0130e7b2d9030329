#include "passes/opt/retention.h"

#include <algorithm>

#include "passes/opt/references.h"

namespace miser::opt {

using namespace mir;

namespace {

// Whether a constructor of the type has a field that passes the test.
template <class Test>
bool any_field_of(TypeId type, const Types& types, Test test) {
  const Declaration* declaration = types.declaration_of(type);
  return declaration != nullptr &&
         std::ranges::any_of(declaration->constructors, [&](const ConstructorDeclaration& constructor) {
           return std::ranges::any_of(constructor.fields, test, &FieldDeclaration::type);
         });
}

bool is_linked(TypeId type, const Types& types) {
  return any_field_of(
      type, types, [&](TypeId field) { return types.declaration_of(field) == types.declaration_of(type); });
}

}  // namespace

Retention::Retention(const Program& program, const Table<FunctionId, FunctionEscapes>& escapes)
    : program_(program),
      builds_links_(program.functions.size(), 0),
      is_recursive_(program.functions.size(), 0) {
  DirectCalls calls(program);
  for (const std::vector<FunctionId>& members : calls.components) {
    calls.solve(members, [&](FunctionId id) {
      return builds_links(id, escapes[id]) && std::exchange(builds_links_[id], 1) == 0;
    });
    for (FunctionId id : members)
      is_recursive_[id] = uint8_t(members.size() > 1 || std::ranges::count(calls.callers[id], id) > 0);
  }
}

// What a promise would not count does not count here: a path that raises, or an assumed call.
bool Retention::builds_links(FunctionId id, const FunctionEscapes& escapes) const {
  const Function& function = program_.functions[id];
  DefinitionId definition = function.identity.definition;
  if (definition && program_.provenance.definitions[definition].annotations.assumption) return false;
  auto builds = [&](const Instr& instr) {
    if (const auto* call = instr.as<Call>()) return !call->assumption && builds_links_[call->callee] != 0;
    return instr.is<Make>() && is_linked(function.types[instr.result()], program_.types) &&
           (escapes.depths[instr.result()] == 0 || escapes.to_result[instr.result()] == 0);
  };
  std::vector<BlockId> reached;
  Table<BlockId, uint8_t> is_reached(function.blocks.size(), 0);
  auto reach = [&](BlockId block) {
    if (std::exchange(is_reached[block], 1) == 0) reached.push_back(block);
  };
  for (BlockId block : function.blocks.ids()) {
    if (std::ranges::any_of(function.blocks[block].instrs, builds)) reach(block);
  }
  for (size_t next = 0; next < reached.size(); ++next) {
    const Block& block = function.blocks[reached[next]];
    if (block.terminator().is<Return>() || is_tail_call(block.terminator())) return true;
    for (const Edge& edge : block.edges) reach(edge.target);
  }
  return false;
}

bool Retention::may_pile_up(FunctionId function, const Instr& make) const {
  auto starts = [&](ValueId value) {
    return is_linked(program_.functions[function].types[value], program_.types);
  };
  return is_recursive_[function] != 0 && builds_links_[function] != 0 &&
         (starts(make.result()) || std::ranges::any_of(make.operands, starts));
}

bool Retention::may_hold_stream(const Function& function, const Instr& make) {
  std::vector<TypeId> met;
  auto holds = [&](ValueId value) { return may_hold_lazy(function.types[value], met); };
  if (!holds(make.result()) && std::ranges::none_of(make.operands, holds)) return false;
  // Each of the others was judged before all that it reaches had been.
  for (TypeId other : met) {
    if (!holds_lazy_[other]) holds_lazy_.erase(other);
  }
  return true;
}

bool Retention::may_hold_lazy(TypeId id, std::vector<TypeId>& met) {
  const Types& types = program_.types;
  auto [entry, is_new] = holds_lazy_.try_emplace(id, false);
  if (!is_new || types[id].kind == Type::Kind::arrow) return entry->second;
  met.push_back(id);
  auto reaches = [&](TypeId part) { return may_hold_lazy(part, met); };
  bool is_lazy = types.declaration_of(id) && types[id].declaration() == declaration_of(Predefined::lazy);
  return entry->second =
             is_lazy || std::ranges::any_of(types[id].arguments, reaches) || any_field_of(id, types, reaches);
}

}  // namespace miser::opt
