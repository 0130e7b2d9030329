#include "driver/project/project.h"

#include "driver/project/search.h"

namespace miser::project {

void load(Compilation& compilation, const Listing& listing) {
  Options& options = compilation.options;
  Search search(listing, options);
  for (const std::string& root : listing.roots) search.reach(root);
  if (search.diagnostics.has_errors()) {
    compilation.sources = search.sources;
    compilation.diagnostics = search.diagnostics;
    return;
  }

  for (const std::string& root : listing.roots) search.add_in_order(root, compilation.units);
  options.files.clear();
  for (SourceUnit& unit : compilation.units) {
    options.files.push_back(search.sources[unit.implementation].path);
    for (FileId* file : {&unit.implementation, &unit.interface}) {
      if (*file) *file = compilation.sources.add(search.sources[*file].path, search.sources[*file].text);
    }
  }
  compilation.spare_c_files = listing.c_files;
}

}  // namespace miser::project
