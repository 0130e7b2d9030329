// A table of text, to be lined up in columns or written as CSV.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace miser {

using Cells = std::vector<std::string>;

struct Columns {
  struct Row {
    Cells cells;
    std::string_view style;  // A terminal's escape sequence for the whole row, or empty.
  };
  std::string alignment;  // A letter for each column: `l` or `r`, the side that its cells keep to.
  std::vector<Row> rows;

  Cells& add(Cells cells, std::string_view style = "") {
    return rows.emplace_back(Row{std::move(cells), style}).cells;
  }
  std::string text() const;
  std::string csv() const;  // As in RFC 4180.
};

}  // namespace miser
