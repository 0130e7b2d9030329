// A solution to lab 1.
#include "1-liveness/liveness.h"

#include "ir/dataflow.h"

namespace miser::lab {
namespace {

struct Liveness {
  using Fact = LiveSet;
  static constexpr Direction direction = Direction::backward;
  const cmm::Function& function;

  Fact bottom() const { return {}; }

  void join(Fact& into, const Fact& other) const { into.insert(other.begin(), other.end()); }

  void transfer(BlockId from, size_t edge, Fact& live) const {
    const Values& arguments = function.blocks[from].edges[edge].arguments;
    live.insert(arguments.begin(), arguments.end());
  }

  void transfer(BlockId block, Fact& live) const {
    const cmm::Block& code = function.blocks[block];
    for (auto instr = code.instrs.rbegin(); instr != code.instrs.rend(); ++instr) {
      for (ValueId result : instr->results) live.erase(result);
      live.insert(instr->operands.begin(), instr->operands.end());
    }
    for (ValueId parameter : code.parameters) live.erase(parameter);
  }
};

}  // namespace

Table<BlockId, LiveSet> live_at_start(const cmm::Function& function) {
  return solve(cfg_of(function), Liveness{function});
}

}  // namespace miser::lab
