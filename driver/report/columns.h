// Lines up rows of text in columns.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace miser {

class Columns {
 public:
  // A letter for each column: `l` or `r`, the side that its cells keep to.
  explicit Columns(std::string_view alignment) : alignment_(alignment) {}

  // `style` is a terminal's escape sequence for the whole row, or empty.
  void add(std::vector<std::string> cells, std::string_view style = "") {
    rows_.push_back({std::move(cells), style});
  }
  std::string text() const;

 private:
  struct Row {
    std::vector<std::string> cells;
    std::string_view style;
  };
  std::string_view alignment_;
  std::vector<Row> rows_;
};

}  // namespace miser
