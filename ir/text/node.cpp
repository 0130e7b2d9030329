#include "ir/text/node.h"

namespace miser::text {

const Node* Node::find(std::string_view name) const {
  for (const Node& item : items) {
    if (item.key == name) return &item;
  }
  return nullptr;
}

Node& Node::set(std::string name, Node value) {
  value.key = std::move(name);
  return add(std::move(value));
}

Node& Node::set_flag(std::string name, bool is_set) { return is_set ? set(std::move(name), {}) : *this; }

Node& Node::add(Node item) {
  items.push_back(std::move(item));
  return *this;
}

Node word(std::string text, Span span) {
  return {.kind = Node::Kind::word, .text = std::move(text), .origin = {span}};
}
Node number(int64_t value) { return word(std::to_string(value)); }
Node string(std::string text, Span span) {
  return {.kind = Node::Kind::string, .text = std::move(text), .origin = {span}};
}
Node list(Span span) { return {.kind = Node::Kind::list, .origin = {span}}; }
Node record(Span span) { return {.kind = Node::Kind::record, .origin = {span}}; }

}  // namespace miser::text
