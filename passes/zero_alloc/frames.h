// An instruction's origin as a stack of calls, so that an inlined call can be shown just as a real one is.
#pragma once

#include <vector>

#include "ir/cmm/cmm.h"

namespace miser::zero_alloc {

struct Frame {
  DefinitionId owner;  // The function whose text this is. None for top-level and made-up code.
  Span span;
};

// Outermost first: the inlined calls, then the instruction itself.
std::vector<Frame> frames_of(Origin origin, FunctionId function, const cmm::Program& program);

// Chains have no notes inside the library, or inside code that the compiler made up.
bool is_shown(const Frame& frame, const cmm::Program& program, const Sources& sources);

// In backquotes, and as code in `unit` would write it: "`Inner.f`", "`List.iter`", "anonymous function".
std::string source_name(const Definition& definition, std::string_view unit);

// With what is known of its arguments, if it is an instance: "area(circle)".
std::string instance_name(const Definition& definition, const Identity& identity);

}  // namespace miser::zero_alloc
