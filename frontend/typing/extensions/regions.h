// Records and variants that hold borrows:
//
//     type ('r, ''a) iter = { mutable rest : (&'r mut ''a seq) option }
//
// A region matters only to signatures (see restricted.h). So it is taken out of the type's parameters and
// arguments as they are read, and inference never sees one.
#pragma once

#include "frontend/typing/context.h"

namespace miser::typing {

using RegionNames = std::vector<std::string_view>;

// Takes the regions out of each declaration's parameters.
std::vector<RegionNames> take_regions(Context& cx, syntax::item::Types& group);
// Takes them out of a type's arguments, if they are there. Gives them as a Type::name.
std::string_view take_regions(Context& cx, const TypeConstructor& type,
                              std::vector<syntax::TypeId>& arguments);

// Finds the region of each borrow in each type, once their fields and constructors are there.
void define_regions(Context& cx, const std::vector<TypeConstructor*>& group,
                    const std::vector<RegionNames>& names);

}  // namespace miser::typing
