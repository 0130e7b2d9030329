#include "frontend/attributes/zero_alloc_payload.h"

#include <fmt/core.h>

#include "frontend/syntax/literals.h"
#include "support/text.h"

namespace miser {
namespace {

constexpr std::string_view vocabulary[] = {
    "strict", "opt", "custom_error_message",   "arity",        "assume", "assume_unless_opt",
    "ignore", "all", "never_returns_normally", "never_raises", "error"};

// Collects the words, and stores the arguments of the two that take one. Returns the mistake, if any.
std::string read_words(const std::vector<syntax::Name>& tokens, ZeroAllocPayload& payload) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    std::string_view word = tokens[i].text;
    if (std::ranges::count(vocabulary, word) == 0)
      return fmt::format("`{}` means nothing to `zero_alloc`\nits words are `{}`", word,
                         separated(vocabulary, "`, `"));
    if (payload.has(word)) return fmt::format("`{}` is written twice", word);
    payload.words.push_back(word);

    std::string_view argument = i + 1 < tokens.size() ? tokens[i + 1].text : "";
    if (word == "arity") {
      payload.arity = parse_number<uint32_t>(argument);
      if (!payload.arity) return "`arity` needs a number after it, as in `arity 2`";
      ++i;
    } else if (word == "custom_error_message") {
      bool is_string = argument.starts_with('"') || (argument.starts_with('{') && argument.ends_with('}'));
      if (!is_string) return "`custom_error_message` needs a string after it";
      syntax::Decoded text = syntax::decode_string(argument);
      if (text.mistake) return text.mistake->message;
      payload.custom_message = std::move(text.value.string);
      ++i;
    }
  }
  return "";
}

std::string check_combination(const ZeroAllocPayload& payload) {
  auto only_with = [&](std::string_view leader, const std::vector<std::string_view>& companions) {
    for (std::string_view word : payload.words) {
      if (word != leader && std::ranges::count(companions, word) == 0)
        return fmt::format("`{}` cannot be combined with `{}`", word, leader);
    }
    return std::string();
  };
  for (std::string_view loner : {"assume_unless_opt", "ignore", "all"}) {
    if (payload.has(loner)) return only_with(loner, {});
  }
  if (payload.has("assume")) {
    if (payload.has("error")) return only_with("error", {"assume"});
    return only_with("assume", {"strict", "never_returns_normally", "never_raises"});
  }
  for (std::string_view word : {"never_returns_normally", "never_raises", "error"}) {
    if (payload.has(word)) return fmt::format("`{0}` is part of an assumption: write `assume {0}`", word);
  }
  return "";
}

}  // namespace

ZeroAllocPayload parse_zero_alloc_payload(const syntax::Attribute& attribute) {
  ZeroAllocPayload payload{attribute.span};
  payload.mistake = read_words(attribute.payload, payload);
  if (payload.mistake.empty()) payload.mistake = check_combination(payload);
  return payload;
}

}  // namespace miser
