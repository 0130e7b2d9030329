#include "driver/report/columns.h"

#include <algorithm>

#include "support/text.h"

namespace miser {

std::string Columns::text() const {
  constexpr size_t widest_column = 48;  // One longer cell pushes only its own row out of line.
  std::vector<size_t> widths(alignment.size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.cells.size(); ++i) {
      if (row.cells[i].size() <= widest_column) widths[i] = std::max(widths[i], row.cells[i].size());
    }
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.cells.size(); ++i) {
      std::string padding(widths[i] - std::min(widths[i], row.cells[i].size()), ' ');
      line += (alignment[i] == 'l' ? row.cells[i] + padding : padding + row.cells[i]) + "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += row.style.empty() ? line + "\n" : std::string(row.style) + line + "\033[0m\n";
  }
  return text;
}

std::string Columns::csv() const {
  auto field = [](const std::string& cell) {
    if (cell.find_first_of(",\"\r\n") == std::string::npos) return cell;
    std::string inside;
    for (char c : cell) inside.append(c == '"' ? 2 : 1, c);
    return '"' + inside + '"';
  };
  std::string text;
  for (const Row& row : rows) text += separated(row.cells, ",", field) + "\n";
  return text;
}

}  // namespace miser
