#include "ir/text/reading.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.h"

namespace miser::text {
namespace {

void expect(const Node& node, bool is_right, std::string_view wanted) {
  if (is_right) return;
  reject(node, node.key.empty() ? fmt::format("expected {}", wanted)
                                : fmt::format("`{}` must be {}", node.key, wanted));
}

std::string sketch(const Node* node) {
  if (node == nullptr) return "";
  if (node->kind == Node::Kind::record) return node->has("name") ? sketch(node->find("name")) : "...";
  std::string out = node->text;
  for (const Node& item : node->items) out += (out.empty() ? "" : ", ") + sketch(&item);
  return out;
}

}  // namespace

std::string position_in_code(const Node& block, const Node& instr) {
  std::string text = sketch(instr.find("results"));
  if (!text.empty()) text += " =";
  for (const char* key : {"op", "callee", "value", "args"}) {
    if (std::string part = sketch(instr.find(key)); !part.empty()) text += (text.empty() ? "" : " ") + part;
  }
  return fmt::format("at `{}`, in block `{}`", text, sketch(block.find("label")));
}

void reject(const Node& node, std::string message, Code code) {
  throw Rejection{code, node.origin.span, std::move(message)};
}

void allow_keys(const Node& node, const std::vector<std::string_view>& keys) {
  expect(node, node.kind == Node::Kind::record, "a set of attributes");
  for (const Node& item : node.items) {
    if (std::ranges::count(keys, item.key) == 0)
      reject(item, fmt::format("`{}` has no meaning here", item.key));
    if (node.find(item.key) != &item) reject(item, fmt::format("`{}` is given twice", item.key));
  }
}

const Node& required(const Node& node, std::string_view key) {
  const Node* item = node.find(key);
  if (item == nullptr) reject(node, fmt::format("`{}` is missing", key));
  return *item;
}

const std::vector<Node>& list_at(const Node& node, std::string_view key) {
  static const std::vector<Node> none;
  const Node* item = node.find(key);
  return item == nullptr ? none : items_of(*item);
}

const std::vector<Node>& items_of(const Node& list) {
  expect(list, list.kind == Node::Kind::list, "a list");
  return list.items;
}

bool flag_at(const Node& node, std::string_view key) {
  const Node* item = node.find(key);
  if (item != nullptr) expect(*item, item->kind == Node::Kind::flag, "a flag, with no value");
  return item != nullptr;
}

std::string text_at(const Node& node, std::string_view key, const std::string& otherwise) {
  const Node* item = node.find(key);
  return item == nullptr ? otherwise : text_of(*item);
}

const std::string& text_of(const Node& node) {
  expect(node, node.is_atom(), "a name, a number or a string");
  return node.text;
}

int64_t integer_of(const Node& node, int64_t least, int64_t most) {
  std::optional<int64_t> value = read_integer(text_of(node));
  if (!value || *value < least || *value > most)
    expect(node, false, fmt::format("an integer from {} to {}", least, most));
  return *value;
}

double float_of(const Node& node) {
  std::optional<double> value = read_float(text_of(node));
  if (!value) reject(node, fmt::format("`{}` is not a number", node.text));
  return *value;
}

size_t choice_of(const Node& node, Spellings choices) {
  auto found = std::find(choices.begin(), choices.end(), text_of(node));
  if (found == choices.end()) expect(node, false, "one of `" + separated(choices, "`, `") + "`");
  return found - choices.begin();
}

}  // namespace miser::text
