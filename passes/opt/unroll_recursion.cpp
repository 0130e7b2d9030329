#include "passes/opt/unroll_recursion.h"

#include "passes/opt/heuristics.h"
#include "passes/opt/inline_calls.h"

namespace miser::opt {
namespace {

using namespace mir;

constexpr int most_levels = 2;

std::vector<Call*> calls_of(FunctionId callee, Function& caller) {
  std::vector<Call*> calls;
  for (Instr& instr : instructions_of(caller)) {
    if (callee_of(instr) == callee && !instr.as<Call>()->assumption) calls.push_back(instr.as<Call>());
  }
  return calls;
}

void unroll(FunctionId id, Program& program, const OptimiserSettings& settings, Remarks& remarks,
            const FollowUp& clean_up) {
  Function& function = program.functions[id];
  if (calls_of(id, function).empty()) return;
  size_t size = size_of(function);
  size_t largest = 5 * size_t{settings.inline_limit};
  Origin origin{definition_of(id, program).span};
  remarks.function = id;
  if (!may_copy(id, program))
    return remarks.declined(origin, "this is not unrolled, because of its attributes");
  if (size > largest / 3)
    return remarks.declined(origin, "this is not unrolled: its size is {}, and the limit is {}", size,
                            largest / 3);

  FunctionId original = program.functions.add(Function(function));
  for (int level = 0; level < most_levels; ++level) {
    std::vector<Call*> calls = calls_of(id, function);
    if (size_of(function) + calls.size() * size > largest) break;
    for (Call* call : calls) call->callee = original;
    inline_calls(function, program, [&](const Instr& instr) { return callee_of(instr) == original; });
    remarks.done("levels", origin, "level {} of this recursion is inlined", level + 1);
    clean_up(id);
  }
  program.functions[original] = {};
}

}  // namespace

void unroll_recursion(Program& program, const OptimiserSettings& settings, Remarks& remarks,
                      const FollowUp& clean_up) {
  for (FunctionId id : program.functions.ids()) unroll(id, program, settings, remarks, clean_up);
}

}  // namespace miser::opt
