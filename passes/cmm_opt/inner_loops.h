// The loops that are worth optimising: those with one entry, and with no call and no loop inside them.
#pragma once

#include <vector>

#include "ir/dominators.h"
#include "ir/loops.h"
#include "passes/cmm_opt/aliasing.h"

namespace miser::cmm_opt {

struct InnerLoop {
  BlockId entry;                // The one block outside that leads to it.
  std::vector<BlockId> blocks;  // In reverse postorder.
  std::vector<Access> stores;

  BlockId header() const { return blocks.front(); }
  bool may_write(Access access, const Definitions& definitions) const;
};

class InnerLoops {
 public:
  InnerLoops(const cmm::Function& function, const cmm::Program& program);

  Cfg cfg;
  Loops nesting;
  Dominators dominators;
  Definitions definitions;
  std::vector<InnerLoop> loops;

  // The header of the one of these loops that defines the value, if any does.
  BlockId home(ValueId value) const { return value.index < homes_.size() ? homes_[value] : BlockId(); }
  void move_out(ValueId value) { homes_[value] = {}; }

 private:
  bool survey(InnerLoop& loop, const cmm::Function& function, const cmm::Program& program) const;

  Table<ValueId, BlockId> homes_;
};

// The source loop, or else the header's last instruction.
Origin origin_of_loop(const cmm::Function& function, BlockId header);

// A quick test, which spares most functions the analysis.
bool may_have_loops(const cmm::Function& function);

}  // namespace miser::cmm_opt
