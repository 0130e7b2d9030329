// The variances that have names.
#pragma once

#include "frontend/typing/types.h"

namespace miser::typing {

inline constexpr Variance covariant{.positive = true};
inline constexpr Variance contravariant{.negative = true, .weak = true};
inline constexpr Variance invariant{.positive = true, .negative = true, .weak = true};

}  // namespace miser::typing
