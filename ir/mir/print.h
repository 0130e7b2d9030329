// Mir as text, for people to read.
#pragma once

#include <string>

#include "ir/listing.h"
#include "ir/mir/mir.h"

namespace miser::mir {

Listing list(const Program& program, FunctionId function);
std::string print(const Program& program);

// Large and deep constants are cut short.
std::string print(const Program& program, ConstantId constant);

}  // namespace miser::mir
