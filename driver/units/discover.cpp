#include "driver/units/discover.h"

#include <algorithm>

#include "driver/project/listing.h"
#include "driver/units/load.h"
#include "runtime/library_text.h"

namespace miser::units {
namespace {

// The first module that the type checker asks for in these units, that -I has and they do not include.
std::optional<std::string> next_missing(const Compilation& compilation,
                                        const std::vector<SourceUnit>& units) {
  std::optional<std::string> missing;
  auto listen = [&](std::string_view file_name) {
    if (!missing && file_name.ends_with(".ml")) {
      std::string module = project::module_name(std::string(file_name));
      if (std::ranges::count(units, module, &SourceUnit::name) == 0 &&
          !find(compilation.options, module).empty())
        missing = module;
    }
    return library_file(file_name);
  };
  Sources sources = compilation.sources;
  Diagnostics unheard;  // The real run of the frontend reports them.
  run_frontend(sources, units, {.read_library = listen, .print_after = FrontendStage::types}, unheard);
  return missing;
}

// The unit that asked for the module which has just been loaded.
std::string user_of(const Compilation& compilation, const std::string& module) {
  std::vector<SourceUnit> units(compilation.units.begin(), compilation.units.end() - 1);
  std::string user;
  do {
    user = units.back().name;
    units.pop_back();
  } while (!units.empty() && !compilation.stored_units.contains(units.back().name) &&
           next_missing(compilation, units) == module);
  return user;
}

}  // namespace

void discover(Compilation& compilation) {
  while (!compilation.options.unit_folders.empty() && !compilation.diagnostics.has_errors()) {
    std::optional<std::string> module = next_missing(compilation, compilation.units);
    if (!module || !load_as(compilation, find(compilation.options, *module), *module)) return;
    if (!reports_cycle(compilation, *module, user_of(compilation, *module))) arrange(compilation);
  }
}

}  // namespace miser::units
