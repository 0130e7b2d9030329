// A program may declare an `external` with the name that OCaml's library has for a primitive.
#pragma once

#include <string>

#include "frontend/typing/types/types.h"

namespace miser::typing {

// The name in ir/primitives.cpp for `symbol` at this type. Any other symbol stays as it is.
std::string primitive_name(TypeStore& store, const std::string& symbol, Type* type);

}  // namespace miser::typing
