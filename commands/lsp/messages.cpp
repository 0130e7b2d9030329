#include "commands/lsp/messages.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>

#include "commands/lsp/positions.h"

namespace miser::lsp {
namespace {

constexpr size_t largest_message = size_t{1} << 28;

// Some editors send a Latin-1 file as it is. Each of its odd bytes counts as one character.
void mend_encoding(std::string& text) {
  for (size_t at = 0; at < text.size();) {
    size_t length = character_length(text, at);
    if (length == 1 && static_cast<unsigned char>(text[at]) >= 0x80) text[at] = '?';
    at += length;
  }
}

// To copy or print a value takes stack. No outline is this deep, as the parser has a lower limit.
bool is_too_deep(std::string_view json) {
  constexpr int deepest = 200'000;
  int depth = 0;
  bool is_in_string = false;
  for (size_t at = 0; at < json.size() && depth <= deepest; ++at) {
    char byte = json[at];
    if (byte == '\\') ++at;
    if (byte == '"') is_in_string = !is_in_string;
    if (!is_in_string) depth += (byte == '[' || byte == '{') - (byte == ']' || byte == '}');
  }
  return depth > deepest;
}

}  // namespace

bool send_message(int descriptor, const Json& message) {
  std::string content = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::string bytes = fmt::format("Content-Length: {}\r\n\r\n{}", content.size(), content);
  for (size_t sent = 0; sent < bytes.size();) {
    ssize_t count = write(descriptor, bytes.data() + sent, bytes.size() - sent);
    if (count < 0 && errno != EINTR) return false;
    sent += std::max<ssize_t>(count, 0);
  }
  return true;
}

bool Inbox::receive() {
  char chunk[1 << 16];
  ssize_t count = read(descriptor_, chunk, sizeof chunk);
  if (count > 0) bytes_.append(chunk, count);
  return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
}

std::optional<Json> Inbox::next() {
  constexpr std::string_view field = "content-length:", blank_line = "\r\n\r\n";
  size_t header_end = 0;
  const char* number = nullptr;
  while (number == nullptr) {
    header_end = bytes_.find(blank_line);
    if (header_end == std::string::npos) return std::nullopt;
    std::string header = bytes_.substr(0, header_end);
    std::ranges::transform(header, header.begin(), [](unsigned char byte) { return std::tolower(byte); });
    if (size_t at = header.rfind(field); at != std::string::npos) {
      number = &bytes_[bytes_.find_first_not_of(" \t", at + field.size())];
    } else {
      bytes_.erase(0, header_end + blank_line.size());
    }
  }
  size_t start = header_end + blank_line.size(), length = 0;
  if (std::from_chars(number, &bytes_[header_end], length).ec != std::errc() || length > largest_message)
    length = 0;
  if (bytes_.size() < start + length) return std::nullopt;
  std::string content = bytes_.substr(start, length);
  bytes_.erase(0, start + length);
  if (is_too_deep(content)) content.clear();
  mend_encoding(content);
  return Json::parse(content, nullptr, /*allow_exceptions=*/false);
}

}  // namespace miser::lsp
