#include "driver/report/columns.h"

#include <algorithm>

namespace miser {
namespace {

constexpr size_t widest_column = 48;  // One longer cell pushes only its own row out of line.

}  // namespace

std::string Columns::text() const {
  std::vector<size_t> widths(alignment_.size());
  for (const Row& row : rows_) {
    for (size_t i = 0; i < row.cells.size(); ++i) {
      if (row.cells[i].size() <= widest_column) widths[i] = std::max(widths[i], row.cells[i].size());
    }
  }
  std::string text;
  for (const Row& row : rows_) {
    std::string line;
    for (size_t i = 0; i < row.cells.size(); ++i) {
      std::string padding(widths[i] - std::min(widths[i], row.cells[i].size()), ' ');
      line += (alignment_[i] == 'l' ? row.cells[i] + padding : padding + row.cells[i]) + "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += row.style.empty() ? line + "\n" : std::string(row.style) + line + "\033[0m\n";
  }
  return text;
}

}  // namespace miser
