#include "passes/opt/retention.h"

#include <algorithm>

#include "passes/opt/heuristics.h"

namespace miser::opt {

using namespace mir;

Retention::Retention(const Program& program, const Table<FunctionId, FunctionEscapes>& escapes,
                     DirectCalls& calls)
    : program_(program) {
  for (const std::vector<FunctionId>& members : calls.components) {
    calls.solve(members, [&](FunctionId id) {
      return builds_links(id, escapes[id]) && std::exchange(builds_links_[id], 1) == 0;
    });
    for (FunctionId id : members) is_recursive_[id] = uint8_t(calls.is_recursive(members));
  }
}

// What a promise would not count does not count here: a path that raises, or an assumed call.
bool Retention::builds_links(FunctionId id, const FunctionEscapes& escapes) const {
  const Function& function = program_.functions[id];
  if (definition_of(id, program_).annotations.assumption) return false;
  auto builds = [&](const Instr& instr) {
    if (const auto* call = instr.as<Call>()) return !call->assumption && builds_links_[call->callee] != 0;
    return instr.is<Make>() && has_links(function.types[instr.result()], program_.types) &&
           (escapes.depths[instr.result()] == 0 || escapes.to_result[instr.result()] == 0);
  };
  Search<BlockId> search;
  for (BlockId block : function.blocks.ids()) {
    if (std::ranges::any_of(function.blocks[block].instrs, builds)) search.reach(block);
  }
  while (BlockId block = search.next()) {
    if (is_return(function.blocks[block].terminator())) return true;
    for (const Edge& edge : function.blocks[block].edges) search.reach(edge.target);
  }
  return false;
}

bool Retention::may_pile_up(FunctionId function, const Instr& make) const {
  auto starts = [&](ValueId value) {
    return has_links(program_.functions[function].types[value], program_.types);
  };
  if (builds_links_[function] == 0 || is_in_promised_loop(make.origin, function, program_)) return false;
  if (is_recursive_[function] != 0)
    return starts(make.result()) || std::ranges::any_of(make.operands, starts);
  return make.is<Make>() && starts(make.result()) &&
         program_.shapes[make.as<Make>()->shape].has_mutable_field();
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
  bool is_lazy = types.is(id, Predefined::lazy);
  return entry->second =
             is_lazy || std::ranges::any_of(types[id].arguments, reaches) || any_field_of(id, types, reaches);
}

}  // namespace miser::opt
