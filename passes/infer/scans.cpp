#include "passes/infer/scans.h"

#include <algorithm>
#include <utility>

namespace miser::infer {

using namespace mir;

namespace {

bool is_generic_operation(const Instr& instr) {
  return instr.is<Inject>() || instr.is<TypeTest>() || instr.is<Cast>() || instr.is<Splat>() ||
         instr.is<CallGeneric>() || instr.is<EnterWorld>();
}

}  // namespace

AssumptionId assumption_of(const Instr& call) {
  if (const auto* direct = call.as<Call>()) return direct->assumption;
  if (const auto* generic = call.as<CallGeneric>()) return generic->assumption;
  return call.is<Apply>() ? call.as<Apply>()->assumption : AssumptionId();
}

// Works backwards along references, in a graph whose nodes are the functions and then the constants.
Table<FunctionId, bool> functions_touching_dyn(const Program& program) {
  size_t function_count = program.functions.size();
  Table<FunctionId, bool> result(function_count, false);
  std::vector<size_t> pending;
  for (FunctionId id : program.functions.ids()) {
    for (const Block& block : program.functions[id].blocks) {
      if (std::any_of(block.instrs.begin(), block.instrs.end(), is_generic_operation))
        pending.push_back(id.index);
    }
  }
  if (pending.empty()) return result;

  std::vector<std::vector<size_t>> referrers(function_count + program.constants.size());
  for (size_t index = 0; index < program.constants.size(); ++index) {
    const Constant& constant = program.constants[ConstantId(index)];
    if (constant.kind == Constant::Kind::closure)
      referrers[constant.number].push_back(function_count + index);
    for (ConstantId item : constant.items)
      referrers[function_count + item.index].push_back(function_count + index);
  }
  for (FunctionId id : program.functions.ids()) {
    for (const Block& block : program.functions[id].blocks) {
      for (const Instr& instr : block.instrs) {
        if (const auto* call = instr.as<Call>()) referrers[call->callee.index].push_back(id.index);
        if (const auto* make = instr.as<MakeClosure>()) referrers[make->function.index].push_back(id.index);
        if (const auto* literal = instr.as<Literal>())
          referrers[function_count + literal->value.index].push_back(id.index);
      }
    }
  }
  while (!pending.empty()) {
    size_t node = pending.back();
    pending.pop_back();
    if (node < function_count) result[FunctionId(node)] = true;
    for (size_t referrer : std::exchange(referrers[node], {})) pending.push_back(referrer);
  }
  return result;
}

}  // namespace miser::infer
