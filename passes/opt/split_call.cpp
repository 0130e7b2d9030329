#include "passes/opt/split_call.h"

namespace miser::opt {

void split_call(Builder<mir::Function>& code, const mir::Instr& call, const std::vector<CallArm>& arms) {
  mir::Function& function = code.function;
  std::vector<Edge> edges = std::exchange(function.blocks[code.block].edges, {});
  BlockId after = mir::is_tail_call(call) ? BlockId() : function.blocks.add({.parameters = call.results});
  for (const CallArm& arm : arms) {
    BlockId otherwise;
    if (&arm != &arms.back()) {
      BlockId taken = function.add_block();
      otherwise = function.add_block();
      code.branch(arm.test(), taken, otherwise);
      code.block = taken;
    }
    mir::Instr copy = call;
    copy.operands[0] = arm.closure();
    for (ValueId& result : copy.results) result = function.add_value(function.types[result]);
    function.blocks[code.block].instrs.push_back(copy);
    if (!edges.empty()) function.blocks[code.block].edges = {{after, copy.results}, edges.back()};
    if (after && edges.empty()) code.jump(after, copy.results);
    code.block = otherwise;
  }
  code.block = after;
  if (!edges.empty()) code.finish(Jump{}, {}, {edges.front()});
}

}  // namespace miser::opt
