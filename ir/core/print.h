// Core as text, for people to read. docs/core.md shows each form.
#pragma once

#include "ir/core/core.h"
#include "ir/listing.h"

namespace miser::core {

Listing list(const Program& program, FunctionId function);  // With the functions that are nested in it.
std::string print(const Program& program);

}  // namespace miser::core
