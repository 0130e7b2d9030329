// The optimiser marks the inlined calls that an audit counts in every build, so that it decides the same with
// and without an audit. Any other build drops those marks once the optimiser of Mir is done.
#pragma once

#include "ir/mir/mir.h"

namespace miser::audit {

inline void drop_marks(mir::Program& program) {
  auto is_for_audit = [](const mir::Instr& instr) {
    const auto* mark = instr.as<Mark>();
    return mark != nullptr && (mark->kind == Mark::Kind::call || mark->kind == Mark::Kind::raise);
  };
  for (mir::Function& function : program.functions) {
    for (mir::Block& block : function.blocks) std::erase_if(block.instrs, is_for_audit);
  }
}

}  // namespace miser::audit
