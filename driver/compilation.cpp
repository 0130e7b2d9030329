// Sorts the files of a command line into units.
#include "driver/compilation.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "driver/outside/passes.h"
#include "driver/project/listing.h"
#include "driver/project/project.h"
#include "driver/units/load.h"
#include "driver/whole_programs.h"
#include "support/failure.h"
#include "support/files.h"

namespace miser {
namespace {

namespace fs = std::filesystem;

using project::module_name;

// The interface of `a.ml` is the `a.mli` that the command names, or else the one beside it.
std::optional<std::string> interface_of(const fs::path& implementation,
                                        const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    if (file.ends_with(".mli") && module_name(file) == module_name(implementation)) return file;
  }
  fs::path beside = fs::path(implementation).replace_extension(".mli");
  std::error_code ignored;
  return fs::exists(beside, ignored) ? std::optional(beside.string()) : std::nullopt;
}

bool stands_alone(const fs::path& interface, const std::vector<std::string>& files) {
  return std::none_of(files.begin(), files.end(), [&](const std::string& file) {
    return (file.ends_with(".ml") || file.ends_with(".miser")) && module_name(file) == module_name(interface);
  });
}

FileId load(Compilation& compilation, const std::string& path) {
  return compilation.sources.add(path, read_file(path));
}

void add_unit(Compilation& compilation, const std::string& path) {
  SourceUnit unit{module_name(path), load(compilation, path)};
  for (const SourceUnit& earlier : compilation.units) {
    if (earlier.name != unit.name) continue;
    throw Failure(fmt::format("{} and {} both make the module `{}`",
                              compilation.sources[earlier.implementation].path, path, unit.name));
  }
  if (auto interface = interface_of(path, compilation.options.files); interface && *interface != path)
    unit.interface = load(compilation, *interface);
  compilation.units.push_back(unit);
}

}  // namespace

Compilation::Compilation(Options command_options) : options(std::move(command_options)) {
  if (options.warnings_are_errors) diagnostics.make_warnings_errors();
  check_outside_passes(options);
  std::ranges::copy_if(options.files, std::back_inserter(c_files), project::is_c_file);
  std::erase_if(options.files, project::is_c_file);
  for (const std::string& path : c_files) read_file(path);
  if (options.files.empty() && !c_files.empty()) throw Failure("there is no .ml file to go with the C");
  if (project::is_project(options.files)) {
    if (options.makes_unit || !options.unit_folders.empty())
      throw Failure("a project is built whole, from its sources, so it takes neither -c nor -I");
    project::load(*this, project::list(options.files));
    return;
  }
  for (const std::string& path : options.files) {
    fs::path extension = fs::path(path).extension();
    if (extension == ".ml" || (extension == ".mli" && stands_alone(path, options.files))) {
      add_unit(*this, path);
    } else if (extension == ".miser") {
      units::load(*this, path);
    } else if (is_whole_program(path)) {
      load_whole_program(*this, path);
    } else {
      read_file(path);  // That it is missing is the more useful thing to say.
      if (extension != ".mli")
        throw Failure(fmt::format("{} is not a .ml, .mli, .miser, .mir, .cmm, .machine or .json file", path));
    }
  }
  units::complete(*this);
}

}  // namespace miser
