// A row of runtime/primitives.h as an external, for the passes that call the runtime.
#pragma once

#include <optional>
#include <string_view>

#include "ir/external.h"

namespace miser {

// Nothing if there is no such row. Its `name`, which notes show, is the symbol until the caller sets another.
std::optional<External> runtime_external(std::string_view symbol);

}  // namespace miser
