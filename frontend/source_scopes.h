// Names each part of the source as OCaml's backtraces do: `Main.Inner.outer.(fun)`, `Stdlib__List.hd`. A name
// depends only on where the code is written, so no pass has to carry it.
#pragma once

#include <map>
#include <string>

#include "frontend/typing/typed_tree.h"

namespace miser {

// Each name holds from its key, which is an empty span, up to the next.
void add_source_scopes(const typing::Unit& unit, std::map<Span, std::string>& scopes);

}  // namespace miser
