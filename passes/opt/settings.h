// What the command line can change about the optimiser.
#pragma once

#include <cstdint>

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
  bool inlines = true;
  bool specialises = true;
  bool replaces_scalars = true;
  Measuring measuring = Measuring::nothing;
};

}  // namespace miser
