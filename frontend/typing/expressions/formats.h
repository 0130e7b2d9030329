// The type of a literal format: `('arguments, 'sink, 'answer, 'readers, 'after_readers, 'result) format6`.
#pragma once

#include <vector>

#include "frontend/format.h"
#include "frontend/typing/types/types.h"

namespace miser::typing {

// Its variables are new, at `level`.
Type* format_type(TypeStore& store, Level level, const std::vector<FormatPiece>& pieces);

}  // namespace miser::typing
