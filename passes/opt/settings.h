// What the command line can change about the optimiser.
#pragma once

#include <cstdint>

namespace miser {

// Which functions an audit measures, and so must find out of line.
enum class Measuring : uint8_t {
  nothing,
  annotated,  // Those with a promise. Those with an assumption or [@inline never] are never inlined anyway.
  all,        // Every named function of the given files.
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
