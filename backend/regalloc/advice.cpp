#include "backend/regalloc/advice.h"

#include <algorithm>

namespace miser::machine {
namespace {

constexpr int longest_chain_of_partners = 8;
constexpr double busy_share = 1.0 / 12;  // Of a loop's iterations.

// Walks each block backwards, with the live values. Time counts the instructions walked.
class Adviser {
 public:
  Adviser(const Program& program, const Function& function, Advice& advice)
      : program_(program), function_(function), advice_(advice), live_since_(function.types.size(), 0) {}

  LoopDemand scan(BlockId id, const std::vector<NextUse>& live_at_end) {
    const Block& block = function_.blocks[id];
    block_ = id;
    for (NextUse live : live_at_end) use(live.value);
    for (const Edge& edge : block.edges) note_hints(edge);
    for (auto instr = block.instrs.rbegin(); instr != block.instrs.rend(); ++instr) {
      Constraints constraints = constraints_of(program_, function_, *instr);
      ++time_;
      for (ValueId result : instr->results) define(result);
      for (Register reg : constraints.clobbers) clobbered_at_[size_t(reg)] = time_;
      demand_.clobbers |= constraints.clobbers;
      for (ValueId operand : instr->operands) use(operand);
      note_hints(*instr, constraints);
    }
    for (ValueId value : seen_) define(value);
    seen_.clear();
    return std::exchange(demand_, {});
  }

 private:
  void use(ValueId value) {
    if (live_since_[value] != 0 || function_.is_constant(value)) return;
    live_since_[value] = time_;
    seen_.push_back(value);
    size_t type = size_t(function_.types[value]);
    demand_.pressure[type] = std::max(demand_.pressure[type], ++live_count_[type]);
  }

  void define(ValueId value) {
    size_t since = std::exchange(live_since_[value], 0);
    if (since == 0) return;
    --live_count_[size_t(function_.types[value])];
    if (function_.notes[block_].is_cold) return;
    for (Register reg : demand_.clobbers - advice_.hazards[value]) {
      if (clobbered_at_[size_t(reg)] > since) advice_.hazards[value].add(reg);
    }
  }

  void note_hints(const Edge& edge) {
    double weight = function_.notes[block_].frequency;
    for (size_t place = 0; place < edge.arguments.size(); ++place) {
      Advice::Hint& hint = advice_.hints[edge.arguments[place]];
      ValueId parameter = function_.blocks[edge.target].parameters[place];
      if (weight >= hint.weight && parameter != edge.arguments[place])
        hint = {.partner = parameter, .weight = weight};
    }
  }

  // The busiest use decides, and of equals the earliest. But only a last use can give its register to a
  // result.
  void note_hints(const Instr& instr, const Constraints& constraints) {
    double weight = function_.notes[block_].frequency;
    for (size_t place = 0; place < instr.operands.size(); ++place) {
      Advice::Hint& hint = advice_.hints[instr.operands[place]];
      Location fixed = constraints.operands[place].fixed;
      bool is_overwritten =
          (constraints.is_two_address && place == 0) || (constraints.chooses_in_place && place < 2);
      if (fixed.is_register()) {
        advice_.fixed_in[block_].add(fixed.reg());
        if (weight >= hint.weight) hint = {.reg = {fixed.reg()}, .weight = weight};
      } else if (is_overwritten && weight > hint.weight &&
                 !function_.constants[instr.operands[place]].is_small_integer()) {
        hint = {.partner = instr.result(), .weight = weight};
      }
    }
  }

  const Program& program_;
  const Function& function_;
  Advice& advice_;
  BlockId block_;
  size_t time_ = 1;
  Table<ValueId, size_t> live_since_;  // 0 if it is dead.
  std::vector<ValueId> seen_;
  std::array<int, 2> live_count_{};
  std::array<size_t, most_registers> clobbered_at_{};
  LoopDemand demand_;
};

}  // namespace

Advice advise(const Program& program, const Function& function, const Liveness& liveness) {
  size_t values = function.types.size();
  size_t blocks = function.blocks.size();
  Advice advice{{values, {}}, {values, {}}, {blocks, {}}, {blocks, {}}};
  auto add_to_loop = [&](BlockId header, BlockId part, const LoopDemand& demand) {
    if (!header || function.notes[part].frequency < busy_share * function.notes[header].frequency) return;
    LoopDemand& whole = advice.demands[header];
    whole.clobbers |= demand.clobbers;
    for (size_t type : {0, 1}) whole.pressure[type] = std::max(whole.pressure[type], demand.pressure[type]);
  };
  Adviser adviser(program, function, advice);
  const Loops& loops = liveness.loops;
  for (BlockId block(blocks); block.index-- > 0;)
    add_to_loop(loops.innermost(block), block, adviser.scan(block, liveness.at_end(block)));
  for (BlockId header : loops.headers()) add_to_loop(loops.outer(header), header, advice.demands[header]);
  return advice;
}

RegisterSet Advice::hint(ValueId value) const {
  for (int step = 0; step < longest_chain_of_partners && hints[value].partner; ++step)
    value = hints[value].partner;
  return hints[value].reg;
}

}  // namespace miser::machine
