// Inference as a pass of the pipeline, and what the zero-alloc check takes from it.
#pragma once

#include "driver/compilation.h"

namespace miser {

void infer_types(Compilation& compilation, const FollowUp& members);

// Its members.
bool call_known_closures(Compilation& compilation, FunctionId function);
bool propagate_constants(Compilation& compilation, FunctionId function);

// Reports what the zero-alloc check found. A box or a dynamic call gets a note on where its type was lost.
void report_with_origins(Compilation& compilation, const Diagnostics& found);

}  // namespace miser
