#include "commands/lsp/workspace.h"

#include <algorithm>
#include <filesystem>

#include "commands/lsp/positions.h"
#include "support/failure.h"

namespace miser::lsp {
namespace {

namespace fs = std::filesystem;

std::string folder_of_uri(const std::string& uri) { return path_of_uri(uri + "/"); }  // It ends with a slash.

// It may not have been saved yet. False if another file has its place.
bool add_to_project(project::Listing& listing, const std::string& path) {
  project::ModuleFiles& files = listing.modules[project::module_name(path)];
  std::string& known = path.ends_with(".mli") ? files.interface : files.implementation;
  if (known.empty()) known = path;
  return known == path;
}

project::Listing project_around(const std::string& path, const std::string& folder) {
  for (size_t end = folder.size(); end > 0; end = path.find('/', end) + 1) {
    try {
      project::Listing listing = project::list({path.substr(0, end)});
      if (add_to_project(listing, path)) return listing;
    } catch (const Failure&) {  // A smaller folder may do.
    }
  }
  project::Listing alone;
  add_to_project(alone, path);
  for (const char* extension : {".ml", ".mli"}) {
    std::error_code ignored;
    fs::path beside = fs::path(path).replace_extension(extension);
    if (fs::exists(beside, ignored)) add_to_project(alone, beside);
  }
  return alone;
}

}  // namespace

void Workspace::add_folder(const std::string& uri) { folders.push_back(folder_of_uri(uri)); }

void Workspace::remove_folder(const std::string& uri) { std::erase(folders, folder_of_uri(uri)); }

void Workspace::edit(const std::string& path, const Json& changes) {
  std::string text = documents.at(path).text;
  for (const Json& change : changes) {
    size_t begin = 0, end = text.size();
    if (change.contains("range") && !change["range"].is_null()) {
      Lines lines(text);
      begin = lines.offset(change["range"].at("start"));
      end = std::max(begin, lines.offset(change["range"].at("end")));
    }
    text.replace(begin, end - begin, change.at("text").get<std::string>());
  }
  documents.at(path).text = std::move(text);
  documents.at(path).is_edited = true;
}

std::string Workspace::uri_of(const std::string& path) const {
  auto open = documents.find(path);
  return open == documents.end() ? uri_of_path(path) : open->second.uri;
}

project::Listing Workspace::project_of(const std::string& path) const {
  std::string innermost;  // Of the folders that hold it.
  for (const std::string& folder : folders) {
    if (path.starts_with(folder) && folder.size() > innermost.size()) innermost = folder;
  }
  project::Listing listing = project_around(path, innermost);
  listing.roots.push_back(project::module_name(path));
  for (const auto& [open, document] : documents) {
    if (!project::is_generators_input(open))
      listing.unsaved[open] = document.text;  // Those tools read the disk.
  }
  return listing;
}

}  // namespace miser::lsp
