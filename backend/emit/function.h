// Writes one function: its labels, unwind table, control transfers, and the sequences of runtime/layout.h.
#pragma once

#include "backend/emit/frame_table.h"
#include "backend/emit/writer.h"

namespace miser::machine {

void emit_function(Writer& out, FrameTable& frames, const Program& program, FunctionId id);

}  // namespace miser::machine
