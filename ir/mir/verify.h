// Checks a Mir program: its graphs, and the types of every instruction and edge. `--verify` does so after
// each pass, and the reader of Mir's text always does. docs/mir.md has the rules.
#pragma once

#include <optional>
#include <string>

#include "ir/mir/mir.h"

namespace miser::mir {

std::optional<Fault> find_fault(const Program& program);

// The first fault, with the text of its function, or an empty string.
std::string verify(const Program& program, FunctionId only = {});

// The type that a letter of the table of primitives stands for. An array has none of its own.
TypeId type_of_letter(char letter);

// Whether a value of this type can be such a block, or that constant.
bool can_hold(TypeId type, ShapeId shape, const Program& program);
bool can_hold(TypeId type, ConstantId constant, const Program& program);

}  // namespace miser::mir
