// `--filter=COMMAND`: a pass in any language, which reads Cmm as JSON and writes it back.
#pragma once

#include "driver/compilation.h"

namespace miser {

// Runs each filter in turn. Throws a Failure that names one which fails or gives bad Cmm.
void run_filters(Compilation& compilation);

}  // namespace miser
