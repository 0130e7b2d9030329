#include "passes/opt/no_return.h"

#include <algorithm>

#include "ir/edit.h"

namespace miser::opt {

using namespace mir;

bool end_paths_at_failures(Function& function, const Program& program, const InliningPolicy& policy,
                           Remarks& remarks) {
  auto fails = [&](const Instr& instr) {
    return instr.is<Call>() && policy.never_returns(instr.as<Call>()->callee);
  };
  bool changed = false;
  for (BlockId id : function.blocks.ids()) {
    std::vector<Instr>& instrs = function.blocks[id].instrs;
    auto call = std::find_if(instrs.begin(), instrs.end(), fails);
    if (call == instrs.end()) continue;
    Instr end{Unreachable{}, {}, {}, call->origin};
    if (call + 1 == instrs.end() && !is_tail_call(*call)) {
      if (function.blocks[function.blocks[id].edges.front().target].instrs.front().is<Unreachable>())
        continue;
      BlockId nowhere = function.blocks.add({.instrs = {end}});
      function.blocks[id].edges.front() = {nowhere};
    } else {
      if (call + 1 != instrs.end() && call[1].is<Unreachable>()) continue;
      call->as<Call>()->is_tail = false;
      while (call->results.size() < program.functions[call->as<Call>()->callee].results.size()) {
        call->results.push_back(function.add_value(word_type));
      }
      instrs.erase(call + 1, instrs.end());
      instrs.push_back(end);
      function.blocks[id].edges.clear();
    }
    remarks.count("paths");
    changed = true;
  }
  if (changed) sort_blocks(function);
  return changed;
}

}  // namespace miser::opt
