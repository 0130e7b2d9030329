#include "frontend/lower/polls.h"

#include <algorithm>

#include "ir/components.h"
#include "ir/core/types.h"

namespace miser::lower {
namespace {

bool is_signal_handle(mir::ShapeId shape, const mir::Program& program) {
  mir::DeclarationId type = program.shapes[shape].declaration;
  return type && program.types.declarations[type].name == "Miser_posix.signal_behavior";
}

// The recursive functions, and those that an unknown call may reach: the library's loops do not poll.
Table<FunctionId, uint8_t> find_repeated(const mir::Program& program) {
  Table<FunctionId, uint8_t> is_repeated(program.functions.size(), 0);
  Table<mir::ConstantId, uint8_t> is_seen(program.constants.size(), 0);
  std::vector<mir::ConstantId> constants;
  CallGraph callees(program.functions.size());
  for (FunctionId id : program.functions.ids()) {
    for (const mir::Block& block : program.functions[id].blocks) {
      for (const mir::Instr& instr : block.instrs) {
        if (const auto* call = instr.as<Call>()) callees[id].push_back(call->callee);
        if (const auto* make = instr.as<mir::MakeClosure>()) is_repeated[make->function] = 1;
        if (const auto* literal = instr.as<mir::Literal>()) constants.push_back(literal->value);
      }
    }
  }
  for (size_t next = 0; next < constants.size(); ++next) {
    if (std::exchange(is_seen[constants[next]], 1) != 0) continue;
    const mir::Constant& constant = program.constants[constants[next]];
    if (constant.kind == mir::Constant::Kind::closure) is_repeated[constant.function()] = 1;
    constants.insert(constants.end(), constant.items.begin(), constant.items.end());
  }
  for (const mir::Method& method : program.generics.methods) is_repeated[method.code] = 1;
  for (const std::vector<FunctionId>& component : components_of(callees)) {
    for (FunctionId id : component)
      is_repeated[id] |= uint8_t(component.size() > 1 || std::ranges::count(callees[id], id) > 0);
  }
  return is_repeated;
}

}  // namespace

ExternalId find_poll(core::Program& program, const Sources& sources) {
  const mir::Program& tables = program.mir;
  // `Sys.signal` builds one too, but only to give back a handler that it was given.
  auto builds_one = [&](const core::Expr& expr) {
    const auto* make = expr.op<mir::Make>();
    return make != nullptr && sources.is_users(expr.span) && is_signal_handle(make->shape, tables);
  };
  bool has_handler = std::any_of(program.exprs.begin(), program.exprs.end(), builds_one);
  has_handler |= std::ranges::count(tables.externals, Routine::watch_collections, &External::routine) > 0;
  for (mir::ConstantId id : IdRange<mir::ConstantId>{tables.constants.size()}) {
    const mir::Constant& constant = tables.constants[id];
    has_handler |= constant.kind == mir::Constant::Kind::block && is_signal_handle(constant.shape(), tables);
  }
  return has_handler ? program.routine(info(Routine::poll).name, "a signal's handler") : ExternalId();
}

void add_entry_polls(mir::Program& program, ExternalId poll) {
  Table<FunctionId, uint8_t> is_repeated = find_repeated(program);
  for (FunctionId id : program.functions.ids()) {
    mir::Function& function = program.functions[id];
    DefinitionId definition = function.identity.definition;
    if (is_repeated[id] == 0 || function.is_removed() || !definition ||
        program.provenance.definitions[definition].is_library)
      continue;
    // After the parameters are taken apart, for a debugger's sake.
    std::vector<mir::Instr>& instrs = function.blocks[entry_block].instrs;
    auto place = std::find_if(instrs.begin(), instrs.end(), [&](const mir::Instr& instr) {
      return !instr.is<mir::Observe>() && effect_of(instr, program) > Effect::guarded;
    });
    instrs.insert(place, {CallExternal{poll}, {}, {function.add_value(core::unit_type)}, place->origin});
  }
}

}  // namespace miser::lower
