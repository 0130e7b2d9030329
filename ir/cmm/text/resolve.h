// Turns a tree of names into a program.
#pragma once

#include <optional>

#include "ir/cmm/cmm.h"
#include "ir/cmm/text/node.h"
#include "support/diagnostics.h"

namespace miser::cmm::text {

// A verified program, or nothing after one error. The tree may be anything at all.
std::optional<Program> resolve(const Node& tree, Sources& sources, Diagnostics& diagnostics);

}  // namespace miser::cmm::text
