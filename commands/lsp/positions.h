// The protocol's names for places. A file is a URI. A position counts lines and UTF-16 code units from 0,
// and a line ends with LF, CRLF or CR.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/lsp/messages.h"

namespace miser::lsp {

std::string uri_of_path(std::string_view path);
// With the links among its folders resolved, so that a file has one path. A URI that names no file, such as
// `untitled:1`, is its own path.
std::string path_of_uri(const std::string& uri);

// Of the UTF-8 sequence that starts there, or 1 if none does.
size_t character_length(std::string_view text, size_t at);

class Lines {
 public:
  explicit Lines(std::string text);

  // Past the end of a line, or of the text, both take that end.
  size_t offset(const Json& position) const;
  Json position(size_t offset) const;

  size_t start(size_t line) const { return line < starts_.size() ? starts_[line] : text_.size(); }

 private:
  size_t end_of_line_at(size_t offset) const;  // Before its line ending.

  std::string text_;
  std::vector<size_t> starts_{0};
};

Json checked_position(const Json& position);  // Throws if it is not one.
bool is_before(const Json& position, const Json& other);
bool range_contains(const Json& range, const Json& position);  // Its end too.

}  // namespace miser::lsp
