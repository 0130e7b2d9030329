#include "commands/lsp/positions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>

namespace miser::lsp {
namespace {

size_t code_units(size_t character_length) { return character_length == 4 ? 2 : 1; }

std::pair<int64_t, int64_t> line_and_character(const Json& position) {
  const Json &line = position.at("line"), &character = position.at("character");
  if (!line.is_number_integer() || !character.is_number_integer())
    throw std::invalid_argument("a position is a pair of integers");
  return {line.get<int64_t>(), character.get<int64_t>()};
}

}  // namespace

std::string uri_of_path(std::string_view path) {
  std::string uri = "file://";
  for (unsigned char byte : path) {
    bool is_plain = std::isalnum(byte) != 0 || std::string_view("/-._~").find(char(byte)) != path.npos;
    uri += is_plain ? std::string(1, char(byte)) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

std::string path_of_uri(const std::string& uri) {
  size_t start = uri.find('/', uri.starts_with("file://") ? sizeof "file://" - 1 : 0);
  if (!uri.starts_with("file:/") || start == std::string::npos) return uri;
  std::string decoded;
  for (size_t at = start; at < uri.size(); ++at) {
    unsigned char byte = 0;
    bool is_escape = uri[at] == '%' && at + 2 < uri.size() &&
                     std::from_chars(&uri[at + 1], &uri[at + 3], byte, 16).ptr == &uri[at + 3];
    decoded += is_escape ? char(byte) : uri[at];
    if (is_escape) at += 2;
  }
  std::filesystem::path path = decoded;
  std::error_code error;
  std::filesystem::path folder = std::filesystem::weakly_canonical(path.parent_path(), error);
  return error ? path : folder / path.filename();
}

size_t character_length(std::string_view text, size_t at) {
  auto byte = [&](size_t index) { return at + index < text.size() ? uint8_t(text[at + index]) : 0; };
  int first = byte(0);
  size_t length = first < 0xC2 || first > 0xF4 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
  for (size_t index = 1; index < length; ++index) {
    if ((byte(index) & 0xC0) != 0x80) return 1;
  }
  return length;
}

Json checked_position(const Json& position) {
  auto [line, character] = line_and_character(position);
  return {{"line", line}, {"character", character}};
}

Lines::Lines(std::string text) : text_(std::move(text)) {
  for (size_t at = 0; at < text_.size(); ++at) {
    if (text_[at] == '\n' || (text_[at] == '\r' && text_[at + 1] != '\n')) starts_.push_back(at + 1);
  }
}

size_t Lines::offset(const Json& position) const {
  auto [line, units] = line_and_character(position);
  size_t at = start(std::max<int64_t>(line, 0));
  for (size_t end = end_of_line_at(at); at < end && units > 0;) {
    size_t length = character_length(text_, at);
    units -= int64_t(code_units(length));
    at += length;
  }
  return at;
}

Json Lines::position(size_t offset) const {
  size_t line = std::ranges::upper_bound(starts_, offset) - starts_.begin() - 1;
  size_t units = 0;
  for (size_t at = starts_[line], end = std::min(offset, end_of_line_at(at)); at < end;) {
    size_t length = character_length(text_, at);
    units += code_units(length);
    at += length;
  }
  return {{"line", line}, {"character", units}};
}

size_t Lines::end_of_line_at(size_t offset) const {
  return std::min(text_.find_first_of("\r\n", offset), text_.size());
}

bool is_before(const Json& position, const Json& other) {
  return line_and_character(position) < line_and_character(other);
}

bool range_contains(const Json& range, const Json& position) {
  return !is_before(position, range.at("start")) && !is_before(range.at("end"), position);
}

}  // namespace miser::lsp
