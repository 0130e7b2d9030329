#include "frontend/warnings/warnings.h"

#include <algorithm>

#include "frontend/matching/exhaustive.h"
#include "frontend/warnings/silencing.h"

namespace miser::warnings {

void report(const typing::Unit& unit, typing::TypeStore& store, Diagnostics& diagnostics) {
  Diagnostics found;
  Silencing silencing(unit.implementation, found);
  check_matches(unit, found);
  within_budget(store.budget, diagnostics, [&] { find_discarded_values(unit, store, found); });
  find_unused_variables(unit, found);
  std::vector<Diagnostic> all(found.all().begin(), found.all().end());
  std::ranges::stable_sort(all, {}, &Diagnostic::span);
  for (Diagnostic& warning : all) {
    if (!silencing.covers(warning)) diagnostics.add(std::move(warning));
  }
}

}  // namespace miser::warnings
