// Inference as a pass of the pipeline, and what the zero-alloc check takes from it.
#pragma once

#include "driver/compilation.h"

namespace miser {

void infer_types(Compilation& compilation);

// Reports what the zero-alloc check found. A box or a dynamic call gets a note on where its type was lost.
void report_with_origins(Compilation& compilation, const Diagnostics& found);

}  // namespace miser
