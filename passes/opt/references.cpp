#include "passes/opt/references.h"

#include "passes/opt/instructions.h"

namespace miser::opt {

using namespace mir;

void References::for_each_in(const Function& function, const std::function<void(FunctionId)>& visit) {
  for (const Instr& instr : instructions_of(function)) for_each_in(instr, visit);
}

void References::for_each_in(const Instr& instr, const std::function<void(FunctionId)>& visit) {
  if (const auto* call = instr.as<Call>()) visit(call->callee);
  if (const auto* make = instr.as<MakeClosure>()) visit(make->function);
  if (!instr.is<Literal>()) return;
  is_searched_.resize(program_.constants.size(), 0);
  if (is_searched_[instr.as<Literal>()->value] != 0) return;
  for (std::vector<ConstantId> pending{instr.as<Literal>()->value}; !pending.empty();) {
    ConstantId id = pending.back();
    pending.pop_back();
    if (std::exchange(is_searched_[id], 1) != 0) continue;
    const Constant& constant = program_.constants[id];
    if (constant.kind == Constant::Kind::closure) visit(constant.function());
    pending.insert(pending.end(), constant.items.begin(), constant.items.end());
  }
}

DirectCalls::DirectCalls(const Program& program)
    : callers(program.functions.size()), is_analysed_(program.functions.size(), 0) {
  CallGraph callees(program.functions.size());
  for (FunctionId id : program.functions.ids()) {
    for (const Instr& instr : instructions_of(program.functions[id])) {
      if (!instr.is<Call>()) continue;
      callees[id].push_back(callee_of(instr));
      callers[callee_of(instr)].push_back(id);
    }
  }
  components = components_of(callees);
  std::erase_if(components, [&](const auto& members) { return program.functions[members[0]].is_removed(); });
}

void DirectCalls::solve(const std::vector<FunctionId>& component,
                        const std::function<bool(FunctionId)>& analyse) {
  for (FunctionId id : component) is_analysed_[id] = 0;
  std::vector<FunctionId> pending = component;
  for (size_t next = 0; next < pending.size(); ++next) {
    FunctionId id = pending[next];
    is_analysed_[id] = 1;
    if (!analyse(id)) continue;
    for (FunctionId caller : callers[id]) {
      if (std::exchange(is_analysed_[caller], 0) != 0) pending.push_back(caller);
    }
  }
}

void remove_dead_functions(Program& program) {
  Search<FunctionId> live;
  for (FunctionId function : program.functions.ids()) {
    if (function == program.main || program.functions[function].identity.is_root) live.reach(function);
  }
  References references(program);
  while (FunctionId function = live.next())
    references.for_each_in(program.functions[function], [&](FunctionId named) { live.reach(named); });
  for (FunctionId function : program.functions.ids()) {
    if (!live.has_reached(function)) program.functions[function].blocks = {};
  }
}

}  // namespace miser::opt
