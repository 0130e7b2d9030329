// DWARF 4 entries for the functions, the calls that were inlined in them and their variables, so that a
// debugger can show the frames that the source has. The assembler makes the line table itself, from the
// Writer's `.loc` lines.
#pragma once

#include "backend/emit/writer.h"

namespace miser::machine {

// Call it once all the code is written.
void emit_debug_info(Writer& out, const Program& program, const EmitOptions& options);

}  // namespace miser::machine
