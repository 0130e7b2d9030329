// The runtime's primitives as externals.
#pragma once

#include <optional>
#include <string_view>

#include "ir/external.h"

namespace miser::cmm {

// Nothing if runtime/primitives.h has no such row.
std::optional<External> runtime_external(std::string_view symbol);

}  // namespace miser::cmm
