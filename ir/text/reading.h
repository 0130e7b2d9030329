// Checked access to a tree that a user wrote. The first mistake unwinds to resolve(), which reports it.
#pragma once

#include <string>
#include <unordered_map>

#include "ir/text/node.h"
#include "ir/text/spelling.h"
#include "support/diagnostics.h"

namespace miser::text {

// The tree of a text whose first word is `language`, or nothing after one error.
std::optional<Node> parse_tree(std::string language, const Sources& sources, FileId file,
                               Diagnostics& diagnostics);

// JSON writes a type as a string. The nodes that this gives have no file.
Node parse_type(const Node& spelling);

struct Rejection {
  Code code;
  Span span;
  std::string message;
};

[[noreturn]] void reject(const Node& node, std::string message, Code code = Code::syntax);

// For a message about JSON, which has no lines: "at `v2 = add v0, v1`, in block `b1`". Any nodes will do.
std::string position_in_code(const Node& block, const Node& instr);

// The node must be a record that has no other keys, and none twice.
void allow_keys(const Node& node, const std::vector<std::string_view>& keys);

const Node& required(const Node& node, std::string_view key);
const std::vector<Node>& list_at(const Node& node, std::string_view key);  // Empty if the key is absent.
bool flag_at(const Node& node, std::string_view key);
std::string text_at(const Node& node, std::string_view key, const std::string& otherwise);

const std::vector<Node>& items_of(const Node& list);
const std::string& text_of(const Node& node);
int64_t integer_of(const Node& node, int64_t least, int64_t most);
double float_of(const Node& node);
size_t choice_of(const Node& node, Spellings choices);

template <class Enum>
Enum choice_at(const Node& node, std::string_view key, Spellings choices, Enum otherwise) {
  const Node* item = node.find(key);
  return item == nullptr ? otherwise : Enum(choice_of(*item, choices));
}

// The names of one kind of thing.
template <class Meaning>
class Scope {
 public:
  explicit Scope(std::string kind) : kind_(std::move(kind)) {}

  void define(const Node& name, Meaning meaning) {
    if (!meanings_.emplace(text_of(name), meaning).second)
      reject(name, "`" + name.text + "` is defined twice");
  }
  const Meaning* find(const std::string& name) const {
    auto found = meanings_.find(name);
    return found == meanings_.end() ? nullptr : &found->second;
  }
  Meaning operator[](const Node& name) const {
    const Meaning* meaning = find(text_of(name));
    if (meaning == nullptr) reject(name, "there is no " + kind_ + " `" + name.text + "`", Code::unbound);
    return *meaning;
  }

 private:
  std::string kind_;
  std::unordered_map<std::string, Meaning> meanings_;
};

}  // namespace miser::text
