// A program in Mir, Cmm or machine code as a tree of names: the form that the text and the JSON have in
// common.
//
//     text <--layout, parser.y--> Node <--describe, resolve--> Program
//     JSON <------json.cpp------> Node
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "ir/provenance.h"
#include "support/mapped.h"

namespace miser::text {

inline constexpr int max_depth = 32;  // Of a tree that is read. A valid one is far shallower.

// Each kind of declaration but a function: the word that starts one, and the key of their list in the tree.
struct Section {
  std::string_view keyword;
  const char* key;
};
inline constexpr Section sections[] = {
    {"source", "sources"},       {"definition", "definitions"}, {"inlined", "inlined"},
    {"type", "types"},           {"alias", "aliases"},          {"shape", "shapes"},
    {"exception", "exceptions"}, {"external", "externals"},     {"data", "data"},
    {"constant", "constants"},   {"global", "globals"},         {"generic", "generics"}};

struct Node {
  enum class Kind : uint8_t {
    flag,    // A key that is simply there.
    word,    // A name or a number.
    string,  // The same to a reader, but printed in quotes.
    type,    // Its text is a name, `*` or `->`, and its items are the arguments. A describer spells it whole.
    list,
    record,  // Its items have keys.
  };
  Kind kind = Kind::flag;
  std::string key;
  std::string text;
  std::vector<Node> items;
  Origin origin;  // Where it was read, or the origin of the code that it describes.

  bool is_atom() const {
    return kind == Kind::word || kind == Kind::string || (kind == Kind::type && items.empty());
  }

  // Null if the record has no such key.
  const Node* find(std::string_view name) const {
    auto item = std::ranges::find(items, name, &Node::key);
    return item == items.end() ? nullptr : &*item;
  }
  bool has(std::string_view name) const { return find(name) != nullptr; }

  Node& add(Node item) {
    items.push_back(std::move(item));
    return *this;
  }
  Node& set(std::string name, Node value) & {
    value.key = std::move(name);
    return add(std::move(value));
  }
  Node& set_flag(std::string name, bool is_set = true) & { return is_set ? set(std::move(name), {}) : *this; }
  // So that `return record().set(...)` copies nothing.
  Node&& set(std::string name, Node value) && { return std::move(set(std::move(name), std::move(value))); }
  Node&& set_flag(std::string name, bool is_set) && { return std::move(set_flag(std::move(name), is_set)); }
};

inline Node word(std::string text, Span span = {}) {
  return {Node::Kind::word, "", std::move(text), {}, {span}};
}
inline Node number(int64_t value) { return word(std::to_string(value)); }
inline Node string(std::string text, Span span = {}) {
  return {Node::Kind::string, "", std::move(text), {}, {span}};
}
inline Node list(Span span = {}) { return {.kind = Node::Kind::list, .origin = {span}}; }
inline Node record(Span span = {}) { return {.kind = Node::Kind::record, .origin = {span}}; }

Node list_of(const auto& items, auto describe) {
  return {.kind = Node::Kind::list, .items = mapped(items, describe)};
}

}  // namespace miser::text
