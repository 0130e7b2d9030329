// The warnings that ocamlopt gives by default and that find bugs. Each is given where ocamlopt gives it.
#pragma once

#include "frontend/typing/typed_tree.h"
#include "support/diagnostics.h"

namespace miser::warnings {

// All that the unit's attributes do not silence, in source order. The unit must have no errors.
void report(const typing::Unit& unit, typing::TypeStore& store, Diagnostics& diagnostics);

// The parts of that, beside check_matches().
void find_unused_variables(const typing::Unit& unit, Diagnostics& found);
void find_discarded_values(const typing::Unit& unit, typing::TypeStore& store, Diagnostics& found);

struct Switch {  // What a `[@warning ...]` says of one warning.
  Span scope;
  Code code;
  bool is_on;
};
// The outer ones first. Warns of each payload that it cannot read.
std::vector<Switch> find_switches(const syntax::Tree& tree, Diagnostics& found);

}  // namespace miser::warnings
