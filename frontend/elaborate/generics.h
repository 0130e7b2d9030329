// Fills in mir::Generics: the generic functions, their methods, and the worlds that those start.
#pragma once

#include "frontend/elaborate/context.h"

namespace miser::elaborate {

mir::GenericId generic_id(Whole& whole, Variable generic);
void define_method(Whole& whole, const typing::item::Method& method, const Frame* frame, mir::World world);

// These give mir::Generics what the operations refer to.
mir::ExceptionId predefined_exception(Whole& whole, std::string_view name);
void prepare_for_splats(Whole& whole);

}  // namespace miser::elaborate
