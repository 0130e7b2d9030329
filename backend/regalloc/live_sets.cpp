#include "backend/regalloc/live_sets.h"

#include "ir/edit.h"

namespace miser::machine {

Table<BlockId, std::vector<ValueId>> values_live_at_ends(const Function& function) {
  Cfg cfg = cfg_of(function);
  Table<ValueId, BlockId> defined_in(function.types.size());
  Table<ValueId, std::vector<BlockId>> used_in(function.types.size());
  Table<ValueId, std::vector<BlockId>> passed_from(function.types.size());
  for (BlockId id : cfg.order) {
    const Block& block = function.blocks[id];
    for (ValueId parameter : block.parameters) defined_in[parameter] = id;
    for (const Instr& instr : block.instrs) {
      for (ValueId result : instr.results) defined_in[result] = id;
    }
    for_each_use(block, [&](ValueId value) { used_in[value].push_back(id); });
    for (const Edge& edge : block.edges) {
      for (ValueId argument : edge.arguments) passed_from[argument].push_back(id);
    }
  }

  Table<BlockId, std::vector<ValueId>> at_end(cfg.size());
  Table<BlockId, ValueId> last_at_start(cfg.size());
  for (ValueId value : function.types.ids()) {
    if (function.is_constant(value)) continue;
    auto reaches_end_of = [&](BlockId block) {
      if (at_end[block].empty() || at_end[block].back() != value) at_end[block].push_back(value);
    };
    for (BlockId block : passed_from[value]) reaches_end_of(block);
    std::vector<BlockId>& pending = used_in[value];
    while (!pending.empty()) {
      BlockId block = pending.back();
      pending.pop_back();
      if (block == defined_in[value] || std::exchange(last_at_start[block], value) == value) continue;
      for (BlockId from : cfg.predecessors[block]) {
        reaches_end_of(from);
        pending.push_back(from);
      }
    }
  }
  return at_end;
}

}  // namespace miser::machine
