// Lists and numbers as text, and parts of a text.
#pragma once

#include <charconv>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace miser {

// What `show` gives for each item, with the separator between.
template <class Items, class Show = std::identity>
std::string separated(const Items& items, std::string_view separator, Show show = {}) {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : separator).append(std::invoke(show, item));
  return text;
}

// "1 call", "2 calls"
inline std::string so_many(size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

inline std::string_view headline(std::string_view text) { return text.substr(0, text.find('\n')); }

inline std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

// Nothing unless the whole text is a number that fits. An integer may be given a base.
template <class Number, class... Base>
std::optional<Number> parse_number(std::string_view text, Base... base) {
  Number value{};
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace miser
