#include "passes/opt/retention.h"

#include <algorithm>

#include "passes/opt/heuristics.h"

namespace miser::opt {

using namespace mir;

namespace {

// What a promise would not count does not count here: a path that raises, or an assumed call.
bool builds_links(FunctionId id, const FunctionEscapes& escapes,
                  const Table<FunctionId, BuildsLinks>& builders, const Program& program) {
  const Function& function = program.functions[id];
  if (definition_of(id, program).annotations.assumption) return false;
  auto builds = [&](const Instr& instr) {
    if (const auto* call = instr.as<Call>())
      return !call->assumption && builders[call->callee] != BuildsLinks::no;
    return instr.is<Make>() && has_links(function.types[instr.result()], program.types) &&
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

}  // namespace

Table<FunctionId, BuildsLinks> find_link_builders(const Program& program,
                                                  const Table<FunctionId, FunctionEscapes>& escapes,
                                                  DirectCalls& calls) {
  Table<FunctionId, BuildsLinks> builders(program.functions.size(), BuildsLinks::no);
  for (const std::vector<FunctionId>& members : calls.components) {
    BuildsLinks how = calls.is_recursive(members) ? BuildsLinks::in_recursion : BuildsLinks::yes;
    calls.solve(members, [&](FunctionId id) {
      return builds_links(id, escapes[id], builders, program) && std::exchange(builders[id], how) != how;
    });
  }
  return builders;
}

bool may_pile_up(const Instr& make, FunctionId function, BuildsLinks builds, const Program& program) {
  if (builds == BuildsLinks::no || is_in_promised_loop(make.origin, function, program)) return false;
  auto starts = [&](ValueId value) {
    return has_links(program.functions[function].types[value], program.types);
  };
  if (builds == BuildsLinks::in_recursion)
    return starts(make.result()) || std::ranges::any_of(make.operands, starts);
  return make.is<Make>() && starts(make.result()) &&
         program.shapes[make.as<Make>()->shape].has_mutable_field();
}

// It does not look through closures.
bool may_hold_stream(const Instr& make, const Function& function, const Types& types) {
  Search<TypeId> held;
  held.reach(function.types[make.result()]);
  held.reach_all(function.types_of(make.operands));
  while (TypeId id = held.next()) {
    if (types.is(id, Predefined::lazy)) return true;
    if (types[id].kind != Type::Kind::arrow) held.reach_all(types[id].arguments);
    if (types[id].kind != Type::Kind::named) continue;
    for (const ConstructorDeclaration& constructor : types.declaration_of(id)->constructors) {
      for (const FieldDeclaration& field : constructor.fields) held.reach(field.type);
    }
  }
  return false;
}

}  // namespace miser::opt
