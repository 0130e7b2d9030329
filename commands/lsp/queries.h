// What the syntax and the types of a unit say about a place in one of its files. The unit may have errors.
#pragma once

#include <optional>
#include <string>

#include "commands/lsp/locator.h"
#include "frontend/typing/typed_tree.h"

namespace miser::lsp {

struct Description {
  Span span;
  std::string text;  // In source syntax.
};

// Of the name there, or else of the smallest expression or pattern around it.
std::optional<Description> describe_place(const typing::Unit& unit, const Sources& sources, Span place);

// Of the name there: its definition in a structure, if a signature stands before one.
std::optional<Span> find_definition(const typing::Unit& unit, const Sources& sources, Span place);

// The protocol's DocumentSymbols.
Json outline(const syntax::Tree& tree, Locator& locator);

}  // namespace miser::lsp
