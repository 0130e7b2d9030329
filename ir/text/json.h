// Maps the tree of node.h to JSON and back. Each byte of a string is one character, U+0000 to U+00FF.
#pragma once

#include <optional>

#include "ir/text/node.h"
#include "support/diagnostics.h"

namespace miser::text {

std::string to_json(const Node& tree);
std::string characters_of(std::string_view bytes);  // In UTF-8.

// The tree, or nothing after one error. `place` stands for every position in the JSON itself.
std::optional<Node> parse_json(std::string_view json, Span place, Diagnostics& diagnostics);

// Whether parse_json made it. Then its nodes have no positions, and a name looks like any other string.
bool is_json(const Node& tree);

// The describer must have its `sources`. Declarations come last, as the functions decide which are needed.
template <class Program, class Describer>
std::string program_json(const char* form, const Program& program, Describer describer) {
  Node functions = list();
  for (FunctionId id : program.functions.ids()) {
    if (!program.functions[id].is_removed()) functions.add(describer.function(id));
  }
  Node tree = describer.declarations();
  tree.items.insert(tree.items.begin() + 1, {Node::Kind::word, "form", form});
  return to_json(tree.set("functions", std::move(functions)));
}

}  // namespace miser::text
