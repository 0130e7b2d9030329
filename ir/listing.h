// A stage of the program as text, in which each line remembers where it came from.
#pragma once

#include <string>
#include <vector>

#include "ir/graph.h"

namespace miser {

struct ListedLine {
  std::string text;
  BlockId block;  // None outside the blocks.
  Origin origin;
};

using Listing = std::vector<ListedLine>;

inline std::string to_string(const Listing& listing) {
  std::string text;
  for (const ListedLine& line : listing) text.append(line.text).push_back('\n');
  return text;
}

}  // namespace miser
