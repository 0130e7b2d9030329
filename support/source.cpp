#include "support/source.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.h"

namespace miser {

FileId Sources::add(std::string path, std::string text, FileRole role) {
  text.erase(0, text.size() - without_byte_order_mark(text).size());
  std::vector<uint32_t> line_starts{0};
  for (size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
    line_starts.push_back(at + 1);
  }
  return files_.add({std::move(path), std::move(text), role, std::move(line_starts)});
}

Position Sources::position(Span span) const {
  const std::vector<uint32_t>& starts = files_[span.file].line_starts;
  auto next_line = std::upper_bound(starts.begin(), starts.end(), span.begin);
  return {static_cast<uint32_t>(next_line - starts.begin()), span.begin - next_line[-1] + 1};
}

Location Sources::location(Span span) const {
  const SourceFile& file = files_[span.file];
  auto [line, column] = position(span);
  auto next = std::ranges::upper_bound(file.directives, span.begin, {}, &LineDirective::offset);
  if (next == file.directives.begin()) return {file.path, line, column};
  return {next[-1].path, next[-1].line + line - position({span.file, next[-1].offset}).line - 1, column};
}

std::string_view Sources::text(Span span) const {
  return std::string_view(files_[span.file].text).substr(span.begin, span.end - span.begin);
}

std::string_view Sources::line(FileId file, uint32_t number) const {
  std::string_view rest = std::string_view(files_[file].text).substr(files_[file].line_starts[number - 1]);
  std::string_view line = rest.substr(0, rest.find('\n'));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::string place_text(Span span, const Sources& sources) {
  if (!span.file) return "miser";
  auto [path, line, column] = sources.location(span);
  return fmt::format("{}:{}:{}", path, line, column);
}

}  // namespace miser
