#include "driver/project/listing.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>

#include "support/failure.h"
#include "support/files.h"

namespace miser::project {
namespace {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

// In alphabetical order. A link to a folder is not followed, as it could lead in a circle.
void add_files_under(const fs::path& folder, std::vector<std::string>& files) {
  std::error_code error;
  std::vector<fs::path> entries(fs::directory_iterator(folder, error), {});
  if (error) throw Failure(fmt::format("cannot read {}: {}", folder.string(), error.message()));
  std::ranges::sort(entries);
  for (const fs::path& entry : entries) {
    std::string name = entry.filename();
    if (name.starts_with('.') || name == "_build" || name == "_opam") continue;
    if (!is_folder(entry)) {
      files.push_back(entry.lexically_normal());
    } else if (!fs::is_symlink(entry)) {
      add_files_under(entry, files);
    }
  }
}

void add_source(Listing& listing, const std::string& path) {
  ModuleFiles& files = listing.modules[module_name(path)];
  std::string& known = path.ends_with(".mli") ? files.interface : files.implementation;
  std::error_code ignored;
  if (known.empty()) {
    known = path;
  } else if (!fs::equivalent(known, path, ignored)) {
    throw Failure(fmt::format("{} and {} both make the module `{}`", known, path, module_name(path)));
  }
}

// An object beside its source is what another build has left.
bool is_left_over(const std::string& path) {
  return path.ends_with(".o") &&
         std::ranges::any_of(std::array{".ml", ".mll", ".mly", ".c"}, [&](auto source) {
           return fs::exists(fs::path(path).replace_extension(source));
         });
}

void add_named_source(Listing& listing, const std::string& path) {
  read_file(path);  // That it is missing is the more useful thing to say.
  if (!is_source(path))
    throw Failure(
        fmt::format("{} cannot be part of a project: it is not a .ml, .mli, .mll or .mly file", path));
  add_source(listing, path);
  listing.roots.push_back(module_name(path));
  fs::path beside = fs::path(path).replace_extension(".mli");
  if (fs::exists(beside)) add_source(listing, beside);
}

}  // namespace

bool Listing::lists(const std::string& path) const {
  auto module = modules.find(module_name(path));
  return module != modules.end() &&
         (module->second.implementation == path || module->second.interface == path);
}

std::string Listing::read(const std::string& path) const {
  auto edited = unsaved.find(path);
  return edited == unsaved.end() ? read_file(path) : edited->second;
}

SourceUnit Listing::read_unit(const std::string& name, Sources& sources) const {
  auto add = [&](const std::string& path) { return path.empty() ? FileId() : sources.add(path, read(path)); };
  const ModuleFiles& files = modules.at(name);
  if (files.implementation.empty()) return {name, add(files.interface)};
  return {name, add(files.implementation), add(files.interface)};
}

std::string module_name(const std::string& path) {
  std::string name = fs::path(path).stem();
  name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
  return name;
}

bool is_generators_input(const std::string& path) { return path.ends_with(".mll") || path.ends_with(".mly"); }

bool is_source(const std::string& path) {
  return path.ends_with(".ml") || path.ends_with(".mli") || is_generators_input(path);
}

bool is_c_file(const std::string& path) {
  return (path.ends_with(".c") || path.ends_with(".o") || path.ends_with(".a")) && !is_folder(path);
}

bool is_project(const std::vector<std::string>& paths) {
  return std::ranges::any_of(paths, [](auto& path) { return is_folder(path) || is_generators_input(path); });
}

Listing list(const std::vector<std::string>& paths) {
  Listing listing;
  std::vector<std::string> found;
  for (const std::string& path : paths) {
    if (is_folder(path)) {
      add_files_under(path, found);
    } else {
      add_named_source(listing, path);
    }
  }
  for (const std::string& path : found) {
    if (is_source(path)) add_source(listing, path);
    if (is_c_file(path) && !path.ends_with(".a") && !is_left_over(path)) listing.c_files.push_back(path);
  }
  if (listing.modules.empty())
    throw Failure(fmt::format("there is no .ml, .mll or .mly file in the directory {}", paths.front()));

  if (listing.modules.contains("Main")) listing.roots.emplace_back("Main");
  if (!listing.roots.empty()) return listing;
  for (const auto& [name, files] : listing.modules) listing.roots.push_back(name);
  return listing;
}

}  // namespace miser::project
