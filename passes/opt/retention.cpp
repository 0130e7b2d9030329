#include "passes/opt/retention.h"

#include <algorithm>
#include <map>

#include "passes/opt/heuristics.h"

namespace miser::opt {

using namespace mir;

namespace {

// Whether an instruction passes the test on a way to a return. What a promise would not count does not count
// here: a path that raises, or an assumed call.
template <class Test>
bool happens_before_return(FunctionId id, const Program& program, Test test) {
  const Function& function = program.functions[id];
  if (definition_of(id, program).annotations.assumption) return false;
  auto counts = [&](const Instr& instr) {
    return !(instr.is<Call>() && instr.as<Call>()->assumption) && test(instr);
  };
  Search<BlockId> search;
  for (BlockId block : function.blocks.ids()) {
    if (std::ranges::any_of(function.blocks[block].instrs, counts)) search.reach(block);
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
      auto builds = [&](const Instr& instr) {
        if (FunctionId callee = callee_of(instr)) return builders[callee] != BuildsLinks::no;
        return instr.is<Make>() && has_links(program.functions[id].types[instr.result()], program.types) &&
               (escapes[id].depths[instr.result()] == 0 || escapes[id].to_result[instr.result()] == 0);
      };
      return happens_before_return(id, program, builds) && std::exchange(builders[id], how) != how;
    });
  }
  return builders;
}

Table<FunctionId, uint8_t> find_collectors(const Program& program, DirectCalls& calls) {
  Table<FunctionId, uint8_t> collects(program.functions.size(), 0);
  auto can_tell = [](const External& each) {
    return each.routine == Routine::weak_set || each.routine == Routine::finalise ||
           each.symbol == "miser_ephemeron";
  };
  if (std::ranges::none_of(program.externals, can_tell)) return collects;
  auto leads_there = [&](const Instr& instr) {
    return callee_of(instr) ? collects[callee_of(instr)] != 0
                            : routine_of(instr, program) == Routine::collect;
  };
  for (const std::vector<FunctionId>& members : calls.components) {
    calls.solve(members, [&](FunctionId id) {
      return happens_before_return(id, program, leads_there) && std::exchange(collects[id], 1) == 0;
    });
  }
  return collects;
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

// Down from the types of the values, but not into closures, and then up from each `lazy` that was met.
Search<TypeId> find_stream_holders(const Program& program) {
  const Types& types = program.types;
  Search<TypeId> met;
  Search<TypeId> holders;
  std::map<TypeId, std::vector<TypeId>> wholes;
  for (const Function& function : program.functions) met.reach_all(function.types);
  while (TypeId id = met.next()) {
    auto holds = [&](TypeId part) {
      met.reach(part);
      wholes[part].push_back(id);
    };
    if (types.is(id, Predefined::lazy)) holders.reach(id);
    if (types[id].kind != Type::Kind::arrow) std::ranges::for_each(types[id].arguments, holds);
    if (types[id].kind != Type::Kind::named) continue;
    for (const ConstructorDeclaration& constructor : types.declaration_of(id)->constructors) {
      for (const FieldDeclaration& field : constructor.fields) holds(field.type);
    }
  }
  while (TypeId id = holders.next()) holders.reach_all(wholes[id]);
  return holders;
}

}  // namespace miser::opt
