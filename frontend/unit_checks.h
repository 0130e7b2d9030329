// The steps before and after the type checker, on one unit.
#pragma once

#include <optional>

#include "frontend/frontend.h"
#include "frontend/typing/typed_tree.h"

namespace miser {

struct ParsedUnit {
  syntax::Tree implementation;
  std::optional<syntax::Tree> interface;
};

// The trees lack whatever has a syntax error.
ParsedUnit parse_unit(Sources& sources, const SourceUnit& unit, Diagnostics& diagnostics);

// Reports misplaced attributes, and gives the warnings. Each is left out where an error could be its cause.
void review_unit(const typing::Unit& unit, typing::TypeStore& store, const Sources& sources,
                 Diagnostics& diagnostics);

}  // namespace miser
