// Code that knows which function a closure belongs to may read its words, which are those of
// runtime/layout.h, with a Field. The shape's tag names the function and its count of tags is that of the
// captures, and that function's closures must then keep their layout.
#pragma once

#include <unordered_set>

#include "ir/mir/mir.h"

namespace miser::mir {

inline constexpr char closure_words[] = "a closure's words";

inline Field closure_field(Program& program, FunctionId function, size_t captures, uint32_t word) {
  Shape shape{Shape::Kind::other, closure_words, std::vector<bool>(word + 1), function.index,
              uint32_t(captures)};
  return {program.shapes.intern(shape), word};
}

inline bool reads_closure(const Instr& instr, const Program& program) {
  return instr.is<Field>() && program.shapes[instr.as<Field>()->shape].description == closure_words;
}

inline std::unordered_set<FunctionId> functions_with_read_closures(const Program& program) {
  std::unordered_set<FunctionId> functions;
  for (ShapeId id : program.shapes.ids()) {
    if (program.shapes[id].description == closure_words) functions.insert(FunctionId(program.shapes[id].tag));
  }
  return functions;
}

}  // namespace miser::mir
