// The two ways in which OCaml lays out a declared type other than as a block of its fields. Miser unboxes as
// OCaml does. Its records of floats are flat anyway, but `Hashtbl.hash` has to know which OCaml's are.
#pragma once

#include <vector>

#include "frontend/typing/types/types.h"

namespace miser::typing {

// Sets `is_unboxed` and `has_flat_floats` for types that have just been defined together.
void choose_ocaml_layouts(TypeStore& store, const std::vector<TypeConstructor*>& group);

}  // namespace miser::typing
