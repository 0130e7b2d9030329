// A Cmm program as a tree of names: the form that the text and the JSON have in common.
//
//     text <--print, parser.y--> Node <--describe, resolve--> Program
//     JSON <------json.cpp-----> Node
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/provenance.h"

namespace miser::cmm::text {

inline constexpr int format_version = 1;
inline constexpr int max_depth = 32;  // Of a tree that is read. A valid one is far shallower.

struct Node {
  enum class Kind : uint8_t {
    flag,    // A key that is simply there.
    word,    // A name or a number.
    string,  // The same to a reader, but printed in quotes.
    list,
    record,  // Its items have keys.
  };
  Kind kind = Kind::flag;
  std::string key;
  std::string text;
  std::vector<Node> items;
  Origin origin;  // Where it was read, or the origin of the code that it describes.

  bool is_atom() const { return kind == Kind::word || kind == Kind::string; }

  // Null if the record has no such key.
  const Node* find(std::string_view name) const;
  bool has(std::string_view name) const { return find(name) != nullptr; }

  Node& set(std::string name, Node value);
  Node& set_flag(std::string name, bool is_set = true);
  Node& add(Node item);
};

Node word(std::string text, Span span = {});
Node number(int64_t value);
Node string(std::string text, Span span = {});
Node list(Span span = {});
Node record(Span span = {});

}  // namespace miser::cmm::text
