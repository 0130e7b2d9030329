#include "frontend/attributes/zero_alloc_payload.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "frontend/syntax/literals.h"
#include "support/text.h"

namespace miser {
namespace {

using Kind = ZeroAllocPayload::Kind;
using Words = std::vector<std::string_view>;

constexpr std::string_view vocabulary[] = {
    "strict", "opt", "custom_error_message",   "arity",        "assume", "assume_unless_opt",
    "ignore", "all", "never_returns_normally", "never_raises", "error"};

bool has(const Words& words, std::string_view word) { return std::ranges::count(words, word) > 0; }

std::string unknown_word(std::string_view word) {
  return fmt::format("`{}` means nothing to `zero_alloc`\nits words are `{}`", word,
                     separated(vocabulary, "`, `"));
}

// Collects the words, and stores the arguments of the two that take one. Returns the mistake, if any.
std::string read_words(const std::vector<syntax::Name>& tokens, Words& words, ZeroAllocPayload& payload) {
  for (size_t i = 0; i < tokens.size(); ++i) {
    std::string_view word = tokens[i].text;
    if (std::ranges::count(vocabulary, word) == 0) return unknown_word(word);
    if (has(words, word)) return fmt::format("`{}` is written twice", word);
    words.push_back(word);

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

std::string check_combination(const Words& words) {
  auto only_with = [&](std::string_view leader, const Words& companions) -> std::string {
    for (std::string_view word : words) {
      if (word != leader && !has(companions, word)) {
        return fmt::format("`{}` cannot be combined with `{}`", word, leader);
      }
    }
    return "";
  };
  for (std::string_view loner : {"assume_unless_opt", "ignore", "all"}) {
    if (has(words, loner)) return only_with(loner, {});
  }
  if (has(words, "assume")) {
    if (has(words, "error")) return only_with("error", {"assume"});
    return only_with("assume", {"strict", "never_returns_normally", "never_raises"});
  }
  for (std::string_view word : {"never_returns_normally", "never_raises", "error"}) {
    if (has(words, word)) return fmt::format("`{0}` is part of an assumption: write `assume {0}`", word);
  }
  return "";
}

Kind kind_of(const Words& words) {
  if (has(words, "assume")) return Kind::assume;
  if (has(words, "assume_unless_opt")) return Kind::assume_unless_opt;
  if (has(words, "ignore")) return Kind::ignore;
  return has(words, "all") ? Kind::all : Kind::promise;
}

}  // namespace

ZeroAllocPayload parse_zero_alloc_payload(const syntax::Attribute& attribute) {
  ZeroAllocPayload payload;
  Words words;
  payload.mistake = read_words(attribute.payload, words, payload);
  if (payload.mistake.empty()) payload.mistake = check_combination(words);
  payload.kind = kind_of(words);
  payload.strict = has(words, "strict");
  payload.opt = has(words, "opt");
  payload.never_returns_normally = has(words, "never_returns_normally");
  payload.never_raises = has(words, "never_raises");
  payload.error = has(words, "error");
  return payload;
}

}  // namespace miser
