#include "driver/project/project.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "driver/project/generators.h"
#include "driver/project/listing.h"
#include "frontend/syntax/parse.h"
#include "frontend/typing/check.h"
#include "runtime/library_text.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/process.h"
#include "support/progress.h"

namespace miser::project {
namespace {

// Its sources and diagnostics are its own, as they also get the library's files and Menhir's queries.
class Search {
 public:
  Search(const Listing& listing, const Options& options)
      : listing_(listing),
        uses_menhir_(options.uses_menhir || !options.menhir_flags.empty()),
        generators_(sources, diagnostics,
                    options.menhir_flags.empty() ? std::vector<std::string>{"--code-ancient"}
                                                 : words_of_command(options.menhir_flags)) {
    typed_.on_unit_name([this](const syntax::Name& name) { notice(name); });
  }

  // Checks the module, after all that it uses. False after an error.
  bool reach(const std::string& name) {
    if (reached_.contains(name)) return true;
    path_.push_back({name});
    std::optional<SourceUnit> unit = read(name);
    if (!unit || check(*unit) == nullptr) return false;
    reached_[name] = *unit;
    path_.pop_back();
    return true;
  }

  // Dependencies come first, in alphabetical order, as under dune.
  void add_in_order(const std::string& name, std::vector<SourceUnit>& units) {
    auto unit = reached_.extract(name);
    if (!unit) return;
    for (const std::string& used : uses_[name]) add_in_order(used, units);
    units.push_back(unit.mapped());
  }

  Sources sources;
  Diagnostics diagnostics;

 private:
  struct Step {
    std::string module;
    Span use;  // Of the next module on the path.
  };
  struct Unchecked {
    std::string module;
  };

  // In list.ml, `List` is the library's.
  void notice(const syntax::Name& name) {
    std::string module(name.text);
    if (!listing_.modules.contains(module) || module == path_.back().module) return;
    uses_[path_.back().module].insert(module);
    path_.back().use = name.span;
    if (!reached_.contains(module)) throw Unchecked{module};  // NOLINT(hicpp-exception-baseclass)
  }

  const typing::Unit* check(const SourceUnit& unit) {
    std::optional<syntax::Tree> interface;
    if (unit.interface) interface = syntax::parse_interface(sources, unit.interface, diagnostics);
    if (unit.interface && !interface) return nullptr;
    auto parse = sources[unit.implementation].path.ends_with(".mli") ? syntax::parse_interface
                                                                     : syntax::parse_implementation;
    std::optional<syntax::Tree> implementation = parse(sources, unit.implementation, diagnostics);
    while (implementation) {
      std::string wanted;
      try {
        Progress progress(fmt::format("ordering {}", unit.name), reached_.size(), listing_.modules.size());
        return typed_.check_unit(unit.name, *implementation, interface);
      } catch (const Unchecked& unchecked) {
        wanted = unchecked.module;
      }
      if (reports_cycle(wanted) || !reach(wanted)) break;
    }
    return nullptr;
  }

  bool reports_cycle(const std::string& wanted) {
    auto first = std::ranges::find(path_, wanted, &Step::module);
    if (first == path_.end()) return false;
    std::string names;
    for (auto step = first; step != path_.end(); ++step) names += fmt::format("`{}` -> ", step->module);
    Diagnostic& error = diagnostics.error(Code::unit, path_.back().use,
                                          fmt::format("these modules form a cycle: {}`{}`", names, wanted));
    for (auto step = first; step + 1 != path_.end(); ++step)
      error.note(step->use, fmt::format("`{}` uses `{}` here", step->module, step[1].module));
    error.hint("move what they share into a module of its own");
    return true;
  }

  std::optional<SourceUnit> read(const std::string& name) {
    const ModuleFiles& files = listing_.modules.at(name);
    auto add = [&](const std::string& path) {
      return path.empty() ? FileId() : sources.add(path, read_file(path));
    };
    if (files.implementation.empty()) return SourceUnit{name, add(files.interface)};
    if (files.implementation.ends_with(".ml"))
      return SourceUnit{name, add(files.implementation), add(files.interface)};
    std::optional<Generated> generated = generate(name, files.implementation);
    if (!generated) return std::nullopt;
    SourceUnit unit = unit_of(name, files.implementation, *generated);
    if (!files.interface.empty()) unit.interface = add(files.interface);
    return unit;
  }

  std::optional<Generated> generate(const std::string& name, const std::string& path) {
    if (path.ends_with(".mll")) return generators_.ocamllex(path);
    if (!uses_menhir_) return generators_.ocamlyacc(path);
    std::optional<Generated> query = generators_.menhir_query(path);
    const typing::Unit* answered = query ? check(unit_of(name, path, *query)) : nullptr;
    return answered != nullptr ? generators_.menhir(path, typing::print_signature(*answered)) : std::nullopt;
  }

  SourceUnit unit_of(const std::string& name, std::filesystem::path input, const Generated& generated) {
    SourceUnit unit{name, sources.add(input.replace_extension(".ml"), generated.implementation)};
    if (generated.interface)
      unit.interface = sources.add(input.replace_extension(".mli"), *generated.interface);
    return unit;
  }

  const Listing& listing_;
  bool uses_menhir_;
  Generators generators_;
  typing::Program typed_{sources, diagnostics, library_file};
  std::vector<Step> path_;  // From a root to the module in hand.
  std::map<std::string, SourceUnit> reached_;
  std::map<std::string, std::set<std::string>> uses_;
};

}  // namespace

void load(Compilation& compilation) {
  Options& options = compilation.options;
  if (options.makes_unit || !options.unit_folders.empty())
    throw Failure("a project is built whole, from its sources, so it takes neither -c nor -I");
  Listing listing = list(options.files);
  Search search(listing, options);
  if (!std::ranges::all_of(listing.roots, [&](const std::string& root) { return search.reach(root); })) {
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
