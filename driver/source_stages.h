// Runs the frontend on a compilation's units, with the embedded library.
#pragma once

#include <string>

#include "driver/compilation.h"

namespace miser {

namespace syntax {
struct Name;
}

// Parses and types the units, for `Compilation::checked`. Null if they have an error, which is not reported.
// `on_unit_name` hears of each module's name that its own unit does not bind.
std::shared_ptr<CheckedUnits> check_ahead(const Compilation& compilation,
                                          std::function<void(const syntax::Name&)> on_unit_name);

void elaborate_sources(Compilation& compilation);

// The syntax trees or the signatures, as text.
std::string print_source_stage(Compilation& compilation, FrontendStage stage);

}  // namespace miser
