// Finds the programs in a folder, at any depth.
#pragma once

#include <string>
#include <vector>

namespace miser::survey {

struct Subject {
  std::string name;  // Its path within the corpus.
  std::vector<std::string> files;
  std::string input = "/dev/null";
  std::string expected_output;  // A path, or empty.
};

// A program is a .ml or .cmm file, or a folder whose `files` lists its sources. They come sorted by name.
std::vector<Subject> find_programs(const std::string& folder);

}  // namespace miser::survey
