#include "passes/opt/trace_marks.h"

#include <algorithm>

#include "ir/cfg.h"

namespace miser::opt {
namespace {

// The blocks that lead to a raise that goes on with a backtrace, by a path on which nothing else is caught.
Table<BlockId, uint8_t> blocks_before_reraise(const mir::Function& function) {
  Cfg cfg = cfg_of(function);
  Table<BlockId, uint8_t> leads_there(cfg.size(), 0);
  std::vector<BlockId> pending;
  for (BlockId block : cfg.order) {
    const auto* raise = function.blocks[block].terminator().as<Raise>();
    if (raise != nullptr && raise->tracing >= Tracing::resumes) pending.push_back(block);
  }
  while (!pending.empty()) {
    BlockId block = pending.back();
    pending.pop_back();
    if (std::exchange(leads_there[block], 1) != 0) continue;
    if (function.blocks[block].instrs.front().is<Catch>()) continue;
    pending.insert(pending.end(), cfg.predecessors[block].begin(), cfg.predecessors[block].end());
  }
  return leads_there;
}

}  // namespace

void drop_unseen_trace_marks(mir::Program& program) {
  auto reads_backtrace = [](const External& external) { return external.routine == Routine::backtrace; };
  if (std::any_of(program.externals.begin(), program.externals.end(), reads_backtrace)) return;
  auto has_mark = [](const mir::Block& block) { return std::ranges::any_of(block.instrs, is_trace_mark); };
  for (mir::Function& function : program.functions) {
    if (std::none_of(function.blocks.begin(), function.blocks.end(), has_mark)) continue;
    Table<BlockId, uint8_t> is_seen = blocks_before_reraise(function);
    for (BlockId block : function.blocks.ids()) {
      if (is_seen[block] == 0) std::erase_if(function.blocks[block].instrs, is_trace_mark);
    }
  }
}

}  // namespace miser::opt
