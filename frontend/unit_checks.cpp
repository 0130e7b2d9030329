#include "frontend/unit_checks.h"

#include "frontend/attributes/check.h"
#include "frontend/syntax/parse.h"
#include "frontend/warnings/warnings.h"

namespace miser {

ParsedUnit parse_unit(Sources& sources, const SourceUnit& unit, Diagnostics& diagnostics) {
  ParsedUnit parsed;
  if (unit.interface) parsed.interface = syntax::parse(sources, unit.interface, true, diagnostics);
  bool is_interface = sources[unit.implementation].path.ends_with(".mli");
  parsed.implementation = syntax::parse(sources, unit.implementation, is_interface, diagnostics);
  return parsed;
}

void review_unit(const typing::Unit& unit, typing::TypeStore& store, const Sources& sources,
                 Diagnostics& diagnostics) {
  if (unit.interface && !unit.interface->has_errors) check_attributes(*unit.interface, diagnostics);
  if (!unit.implementation.has_errors) check_attributes(unit.implementation, diagnostics);
  if (!unit.is_broken && sources[unit.implementation.file].role == FileRole::given)
    warnings::report(unit, store, diagnostics);
}

}  // namespace miser
