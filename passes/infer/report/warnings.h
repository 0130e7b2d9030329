// Warns of each generic call and each cast that, in some reached instance, is live and must fail.
#pragma once

#include "passes/infer/reach.h"
#include "support/diagnostics.h"

namespace miser::infer {

void warn_of_failures(Inference& inference, const Reach& reach, const Sources& sources,
                      Diagnostics& diagnostics);

}  // namespace miser::infer
