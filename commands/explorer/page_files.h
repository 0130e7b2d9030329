// The files of the folder page/, as they were when Miser was built.
#pragma once

#include <span>
#include <string_view>

namespace miser::explorer {

struct PageFile {
  std::string_view name;  // Its path inside the folder.
  std::string_view text;
};

// In order of name.
std::span<const PageFile> page_files();

}  // namespace miser::explorer
