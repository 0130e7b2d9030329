// The words of a `zero_alloc` attribute, wherever it stands.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "frontend/syntax/tree.h"

namespace miser {

struct ZeroAllocPayload {
  Span span;  // Of the attribute.
  std::vector<std::string_view> words;
  std::optional<uint32_t> arity;  // What follows the two words that take an argument.
  std::string custom_message;
  std::string mistake;  // Why the payload is malformed. Empty if it is not.

  bool has(std::string_view word) const { return std::ranges::count(words, word) > 0; }
  bool assumes() const { return has("assume") || has("assume_unless_opt"); }
  bool promises() const { return !assumes() && !has("ignore") && !has("all"); }
};

ZeroAllocPayload parse_zero_alloc_payload(const syntax::Attribute& attribute);

}  // namespace miser
