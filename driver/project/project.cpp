#include "driver/project/project.h"

#include <fmt/core.h>

#include "driver/project/search.h"
#include "driver/source_stages.h"
#include "support/failure.h"

namespace miser::project {
namespace {

// Dependencies come first, in alphabetical order, as under dune.
std::vector<std::string> in_order(const std::vector<std::string>& roots, Uses uses) {
  std::vector<std::string> order;
  std::set<std::string> seen;
  std::function<void(const std::string&)> add = [&](const std::string& name) {
    if (!seen.insert(name).second) return;
    for (const std::string& used : uses[name]) add(used);
    order.push_back(name);
  };
  for (const std::string& root : roots) add(root);
  return order;
}

void take_units(Compilation& compilation, const Search& search, const std::vector<std::string>& order) {
  compilation.sources = {};
  compilation.units.clear();
  compilation.options.files.clear();
  for (const std::string& name : order) {
    SourceUnit& unit = compilation.units.emplace_back(search.unit(name));
    compilation.options.files.push_back(search.sources[unit.implementation].path);
    for (FileId* file : {&unit.implementation, &unit.interface}) {
      if (*file) *file = compilation.sources.add(search.sources[*file].path, search.sources[*file].text);
    }
  }
}

// The search types every module, and the frontend would then type each again. So the order is first guessed,
// and the frontend's own typing shows whether it is the one that the search would find.
bool load_by_guessing(Compilation& compilation, const Listing& listing) {
  Search search(listing, compilation.options);
  if (!search.can_guess()) return false;
  try {
    for (const std::string& root : listing.roots) search.guess(root);
  } catch (const Failure&) {
    return false;  // Nothing may need the file that cannot be read or generated.
  }
  if (search.diagnostics.has_errors()) return false;
  std::vector<std::string> order = in_order(listing.roots, search.uses());
  take_units(compilation, search, order);

  std::map<FileId, std::string> owners;
  for (const SourceUnit& unit : compilation.units)
    owners[unit.implementation] = owners[unit.interface] = unit.name;
  Uses uses;
  std::shared_ptr<CheckedUnits> checked = check_ahead(compilation, [&](const syntax::Name& name) {
    if (std::string used(name.text); listing.modules.contains(used))
      uses[owners[name.span.file]].insert(used);
  });
  std::set<std::string> earlier;
  for (const std::string& name : order) {
    if (!std::ranges::includes(earlier, uses[name])) return false;
    earlier.insert(name);
  }
  if (!checked || in_order(listing.roots, uses) != order) return false;
  fmt::print(stderr, "{}", search.held_warnings);
  compilation.checked = checked;
  return true;
}

}  // namespace

void load(Compilation& compilation, const Listing& listing) {
  compilation.spare_c_files = listing.c_files;
  std::vector<std::string> files = compilation.options.files;
  if (load_by_guessing(compilation, listing)) return;
  Search search(listing, compilation.options);
  for (const std::string& root : listing.roots) search.reach(root);
  if (!search.diagnostics.has_errors())
    return take_units(compilation, search, in_order(listing.roots, search.uses()));
  compilation.options.files = files;
  compilation.units.clear();
  compilation.sources = search.sources;
  compilation.diagnostics = search.diagnostics;
}

}  // namespace miser::project
