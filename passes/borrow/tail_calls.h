// A call that is passed a borrow may need its caller's frame. So lowering makes it an ordinary call followed
// by a return, and leaves it to the checker or the oracle to make it a tail call.
#pragma once

#include <optional>

#include "ir/llbc.h"

namespace miser::borrow {

struct FinalCall {
  llbc::StepId step;  // Its llbc::step::Call.
  size_t index;       // Of the real call in its block.
};

std::optional<FinalCall> final_call(const mir::Block& block, const llbc::Function& function);

}  // namespace miser::borrow
