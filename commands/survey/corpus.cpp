#include "commands/survey/corpus.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "support/failure.h"
#include "support/files.h"

namespace miser::survey {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> listed_files(const fs::path& folder) {
  std::vector<std::string> files;
  std::istringstream list(read_file(folder / "files"));
  for (std::string line; std::getline(list >> std::ws, line);) files.push_back(folder / line);
  return files;
}

void collect_programs(const fs::path& folder, const fs::path& root, std::vector<Subject>& found) {
  auto add = [&](const fs::path& path, std::vector<std::string> files, const fs::path& input,
                 const fs::path& output) {
    found.push_back({path.lexically_relative(root), std::move(files)});
    if (fs::is_regular_file(input)) found.back().input = input;
    if (fs::is_regular_file(output)) found.back().expected_output = output;
  };
  if (fs::is_regular_file(folder / "files"))
    return add(folder, listed_files(folder), folder / "in", folder / "out");
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const fs::path& path = entry.path();
    if (path.filename().string().starts_with('.')) continue;
    if (entry.is_directory()) {
      if (!entry.is_symlink()) collect_programs(path, root, found);  // A link could lead back here.
    } else if (path.extension() == ".ml" || path.extension() == ".cmm") {
      add(path, {path}, fs::path(path).replace_extension(".in"), fs::path(path).replace_extension(".out"));
    }
  }
}

}  // namespace

std::vector<Subject> find_programs(const std::string& folder) {
  std::vector<Subject> found;
  try {
    collect_programs(folder, folder, found);
  } catch (const fs::filesystem_error& error) {
    throw Failure(fmt::format("cannot read {}: {}", error.path1().string(), error.code().message()));
  }
  if (found.empty()) throw Failure(fmt::format("{} holds no .ml or .cmm file", folder));
  std::ranges::sort(found, {}, &Subject::name);
  return found;
}

}  // namespace miser::survey
