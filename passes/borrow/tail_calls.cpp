#include "passes/borrow/tail_calls.h"

namespace miser::borrow {

std::optional<FinalCall> final_call(const mir::Block& block, const llbc::Function& function) {
  if (!block.terminator().is<Return>()) return std::nullopt;
  std::optional<size_t> last;  // The last instruction that does anything.
  for (size_t index = block.instrs.size() - 1; index-- > 0;) {
    const mir::Instr& instr = block.instrs[index];
    const auto* op = instr.as<mir::BorrowStep>();
    if (!op && !last) {
      if (!instr.is<Call>() && !instr.is<mir::Apply>()) return std::nullopt;
      last = index;
    }
    if (const auto* call = op ? function.steps[op->step].as<llbc::step::Call>() : nullptr) {
      return last && call->is_in_tail_position ? std::optional(FinalCall{op->step, *last}) : std::nullopt;
    }
  }
  return std::nullopt;
}

}  // namespace miser::borrow
