#include "frontend/syntax/tree.h"

#include <cctype>

namespace miser::syntax {

std::string to_string(const Path& path) {
  std::string text;
  for (const Qualifier& qualifier : path.qualifiers) {
    text += qualifier.name.text;
    for (const Path& argument : qualifier.arguments) text += "(" + to_string(argument) + ")";
    text += '.';
  }
  if (path.name.text.empty() && !text.empty()) text.pop_back();
  return text.append(path.name.text);
}

std::optional<Path> payload_as_path(const Attribute& attribute) {
  const std::vector<Name>& words = attribute.payload;
  auto initial = [](const Name& word) { return static_cast<unsigned char>(word.text.front()); };
  if (words.size() % 2 == 0) return std::nullopt;
  if (!std::isalpha(initial(words.back())) && initial(words.back()) != '_') return std::nullopt;

  Path path{.name = words.back(), .span = cover(words.front().span, words.back().span)};
  for (size_t i = 0; i + 1 < words.size(); i += 2) {
    if (!std::isupper(initial(words[i])) || words[i + 1].text != ".") return std::nullopt;
    path.qualifiers.push_back({words[i]});
  }
  return path;
}

}  // namespace miser::syntax
