// What the optimiser is given by the driver.
#pragma once

#include <cstdint>
#include <functional>

#include "ir/remarks.h"

namespace miser {

// Which functions an audit counts every call of.
enum class Measuring : uint8_t {
  nothing,    // There is no audit.
  annotated,  // Those with a promise, an assumption or [@inline never]. The optimiser does as usual.
  all,  // Every named function of the given files too. These, and those with a promise, stay out of line.
};

struct OptimiserSettings {
  // The size, in instructions, of a function that is inlined wherever it is called.
  uint32_t inline_limit = 24;
  Measuring measuring = Measuring::nothing;
};

// A pass calls this on a function to have its members, in the pipeline table, applied to it.
using FollowUp = std::function<void(FunctionId)>;

}  // namespace miser
