#include "passes/cmm_opt/inner_loops.h"

#include <algorithm>

namespace miser::cmm_opt {

using namespace cmm;

bool InnerLoop::may_write(Access access, const Definitions& definitions) const {
  constexpr size_t stores_compared = 16;
  auto overlaps = [&](Access store) { return may_overlap(store, access, definitions); };
  return stores.size() > stores_compared || std::ranges::any_of(stores, overlaps);
}

InnerLoops::InnerLoops(const Function& function, const Program& program)
    : cfg(cfg_of(function)),
      nesting(cfg),
      dominators(cfg),
      definitions(function),
      homes_(function.types.size()) {
  Table<BlockId, InnerLoop> by_header(cfg.size());
  for (BlockId id : cfg.order) {
    if (BlockId header = nesting.innermost(id)) by_header[header].blocks.push_back(id);
  }
  for (BlockId header : nesting.headers()) {
    if (BlockId outer = nesting.outer(header)) by_header[outer].blocks.clear();
    InnerLoop& loop = by_header[header];
    if (loop.blocks.empty() || !survey(loop, function, program)) continue;
    for (BlockId id : loop.blocks)
      for_each_definition(function.blocks[id], [&](ValueId value) { homes_[value] = header; });
    loops.push_back(std::move(loop));
  }
}

// Finds the loop's entry and its stores. False if it is not of the wanted kind.
bool InnerLoops::survey(InnerLoop& loop, const Function& function, const Program& program) const {
  for (BlockId id : loop.blocks) {
    for (BlockId from : cfg.predecessors[id]) {
      if (nesting.innermost(from) == loop.header()) continue;
      if (id != loop.header() || std::exchange(loop.entry, from)) return false;
    }
    for (const Instr& instr : function.blocks[id].instrs) {
      if (instr.is<CallExternal>() || writes_anywhere(instr, program)) return false;
      if (instr.is<cmm::Store>()) loop.stores.push_back(access_of(instr));
    }
  }
  return loop.entry && !is_landing(function.blocks[loop.header()]);
}

Origin origin_of_loop(const Function& function, BlockId header) {
  const Block& block = function.blocks[header];
  return block.loop.origin.span.file ? block.loop.origin : block.terminator().origin;
}

bool may_have_loops(const Function& function) {
  for (BlockId id : function.blocks.ids()) {
    for (const Edge& edge : function.blocks[id].edges) {
      if (edge.target <= id) return true;
    }
  }
  return false;
}

}  // namespace miser::cmm_opt
