// A raise that becomes a jump leaves a mark, at which its backtrace is recorded. This drops the marks whose
// backtrace nothing can see, so that in most programs such a raise stays a bare jump.
#pragma once

#include "ir/mir/mir.h"

namespace miser::opt {

inline bool is_trace_mark(const mir::Instr& instr) {
  return instr.is<Mark>() && instr.as<Mark>()->kind == Mark::Kind::trace;
}

// A backtrace is seen if the program asks for one anywhere, or if the exception may be raised again.
void drop_unseen_trace_marks(mir::Program& program);

}  // namespace miser::opt
