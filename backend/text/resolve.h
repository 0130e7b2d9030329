// What the reader of a function's body needs of the program around it.
#pragma once

#include "backend/regalloc/homes.h"
#include "backend/text/spelling.h"
#include "ir/text/resolve.h"

namespace miser::machine::text {

struct Globals {
  const Program& program;
  ProvenanceResolver& provenance;
  Scope<std::variant<FunctionId, ExternalId, cmm::SymbolId>> names{"function, external or data"};

  Constant literal(const Node& node) const;
  Location location(const Node& name) const;
};

// Reads the blocks, and the keys that speak of values. Gives the `homes`, which are empty if there are none.
Homes read_body(const Node& node, Globals& globals, Function& function, const Function* earlier);

}  // namespace miser::machine::text
