#include "passes/cmm_opt/hoist.h"

#include <algorithm>
#include <unordered_map>

#include "passes/cmm_opt/inner_loops.h"
#include "passes/opt/function_pass.h"

namespace miser {
namespace {

using namespace cmm;
using cmm_opt::InnerLoop;

// Of each type. The machine's other registers are left for values that live within one iteration.
constexpr int register_budget[] = {9, 12};

class Hoister : CmmPass {
 public:
  using CmmPass::CmmPass;

  void run() {
    for (const InnerLoop& loop : inner_.loops) hoist_from(loop);
    if (!remarks_.are_wanted) return;
    for (BlockId header : inner_.nesting.headers()) {
      if (std::ranges::count(inner_.loops, header, &InnerLoop::header) > 0) continue;
      remarks_.declined(cmm_opt::origin_of_loop(function_, header),
                        "nothing leaves this loop: it holds a call or another loop, or has two entries");
    }
  }

 private:
  void hoist_from(const InnerLoop& loop) {
    loop_ = &loop;
    count_registers();
    std::vector<Instr> hoisted;
    for (BlockId id : loop.blocks) {
      std::vector<Instr>& instrs = function_.blocks[id].instrs;
      for (Instr& instr : std::exchange(instrs, {})) {
        bool moves = is_candidate(instr) && decide(instr, id);
        if (moves) inner_.move_out(instr.result());
        (moves ? hoisted : instrs).push_back(std::move(instr));
      }
    }
    if (hoisted.empty()) return;
    std::vector<Instr>& before = function_.blocks[block_before_header()].instrs;
    before.insert(before.end() - 1, hoisted.begin(), hoisted.end());
  }

  BlockId block_before_header() {
    if (function_.blocks[loop_->entry].terminator().is<Jump>()) return loop_->entry;
    const BlockList& targets = inner_.cfg.successors[loop_->entry];
    size_t edge = std::ranges::find(targets, loop_->header()) - targets.begin();
    return split_edge(function_, loop_->entry, edge);
  }

  // Counts those that the loop holds throughout.
  void count_registers() {
    uses_ = decltype(uses_)();
    registers_[0] = registers_[1] = 0;
    for (ValueId parameter : function_.blocks[loop_->header()].parameters) ++registers_for(parameter);
    for (BlockId id : loop_->blocks) {
      for_each_use(function_.blocks[id], [&](ValueId value) {
        if (++uses_[value] == 1 && is_invariant(value) && !is_constant(value)) ++registers_for(value);
      });
    }
  }

  int& registers_for(ValueId value) { return registers_[size_t(function_.types[value])]; }
  bool is_invariant(ValueId value) const { return inner_.home(value) != loop_->header(); }

  bool is_constant(ValueId value) const {
    return inner_.definitions.is<Integer, Float, Address, CodeAddress, SlotAddress>(value);
  }

  bool is_candidate(const Instr& instr) const {
    if (!std::ranges::all_of(instr.operands, [&](ValueId value) { return is_invariant(value); }))
      return false;
    if (instr.is<Compare>()) return false;  // It is free where a branch can take it in.
    return instr.is<Load>() || effect_of(instr, program_) <= Effect::guarded;
  }

  bool decide(const Instr& instr, BlockId block) {
    const char* obstacle = obstacle_to(instr, block);
    if (obstacle == nullptr && is_constant(instr.result())) return true;
    if (obstacle == nullptr && !claim_register(instr)) obstacle = "no register is free to hold it";
    if (obstacle == nullptr) {
      remarks_.done("instructions", instr.origin, "this is computed once, before the loop");
    } else {
      remarks_.declined(instr.origin, "this stays in the loop: {}", obstacle);
    }
    return obstacle == nullptr;
  }

  // Null if it can run early.
  const char* obstacle_to(const Instr& instr, BlockId block) const {
    Effect effect = effect_of(instr, program_);
    // The header always runs, and static data is always there.
    bool is_safe = effect == Effect::none || block == loop_->header();
    if (instr.is<Load>()) {
      cmm_opt::Access access = cmm_opt::access_of(instr);
      if (effect != Effect::guarded && loop_->may_write(access, inner_.definitions))
        return "a store may change it";
      is_safe |= inner_.definitions.is<Address>(access.address) && access.offset == 0;
    }
    return is_safe ? nullptr : "a test in the loop may be guarding it";
  }

  // The result needs a register, and an operand that has no other use in the loop gives one back.
  bool claim_register(const Instr& instr) {
    ValueId result = instr.result();
    auto is_last_use = [&](ValueId operand) { return uses_[operand] == 1 && !is_constant(operand); };
    bool frees_one = std::ranges::any_of(instr.operands, is_last_use);
    if (!frees_one && registers_for(result) >= register_budget[size_t(function_.types[result])]) return false;
    for (ValueId operand : instr.operands) {
      if (is_last_use(operand)) --registers_for(operand);
      --uses_[operand];
    }
    ++registers_for(result);
    return true;
  }

  cmm_opt::InnerLoops inner_{function_, program_};

  // Of the loop at hand.
  const InnerLoop* loop_ = nullptr;
  std::unordered_map<ValueId, uint32_t> uses_;
  int registers_[2] = {};
};

}  // namespace

void hoist_invariants(Function& function, const Program& program, Remarks& remarks) {
  if (cmm_opt::may_have_loops(function)) Hoister(function, program, remarks).run();
}

}  // namespace miser
