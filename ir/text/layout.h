// Lays out the tree that a describer makes. A key with no syntax of its own becomes an attribute in brackets.
#pragma once

#include "ir/listing.h"
#include "ir/text/node.h"

namespace miser::text {

std::string declarations_text(std::string_view language, const Node& tree);  // All but the functions.
Listing function_lines(const Node& function);
std::string instruction_text(const Node& instr);

template <class Program, class Describer>
std::string functions_text(const Program& program, Describer& describer) {
  std::string out;
  for (FunctionId id : program.functions.ids()) {
    if (!program.functions[id].is_removed()) out += "\n" + to_string(function_lines(describer.function(id)));
  }
  return out;
}

template <class Program, class Describer>
Table<FunctionId, Listing> all_lines(const Program& program, const std::vector<FunctionId>& ids,
                                     Describer describer) {
  Table<FunctionId, Listing> lines(program.functions.size());
  for (FunctionId id : ids) lines[id] = function_lines(describer.function(id));
  return lines;
}

}  // namespace miser::text
