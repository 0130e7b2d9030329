#include "frontend/warnings/warnings.h"

#include <algorithm>

#include "frontend/matching/exhaustive.h"

namespace miser::warnings {

void report(const typing::Unit& unit, typing::TypeStore& store, Diagnostics& diagnostics) {
  Diagnostics found;
  std::vector<Switch> switches = find_switches(unit.implementation, found);
  check_matches(unit, found);
  within_budget(store.budget, diagnostics, [&] { find_discarded_values(unit, store, found); });
  find_unused_variables(unit, found);
  std::vector<Diagnostic> all(found.all().begin(), found.all().end());
  std::ranges::stable_sort(all, {}, &Diagnostic::span);
  for (Diagnostic& warning : all) {
    auto innermost = std::find_if(switches.rbegin(), switches.rend(), [&](const Switch& one) {
      return one.code == warning.code && encloses(one.scope, warning.span);
    });
    if (innermost == switches.rend() || innermost->is_on) diagnostics.add(std::move(warning));
  }
}

}  // namespace miser::warnings
