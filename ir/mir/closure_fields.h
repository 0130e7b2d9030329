// A call that inference has made direct reads the closure's captures with a Field of one of these shapes,
// whose words are those of runtime/layout.h. Closures must then keep their layout.
#pragma once

#include <algorithm>

#include "ir/mir/mir.h"

namespace miser::mir {

inline constexpr char closure_words[] = "a closure's words";

inline ShapeId closure_shape(Program& program, size_t words) {
  return program.shapes.intern({Shape::Kind::other, closure_words, std::vector<bool>(words)});
}

inline bool reads_closure(const Instr& instr, const Program& program) {
  return instr.is<Field>() && program.shapes[instr.as<Field>()->shape].description == closure_words;
}

inline bool reads_closures(const Program& program) {
  for (const Function& function : program.functions) {
    for (const Block& block : function.blocks) {
      auto reads = [&](const Instr& instr) { return reads_closure(instr, program); };
      if (std::any_of(block.instrs.begin(), block.instrs.end(), reads)) return true;
    }
  }
  return false;
}

}  // namespace miser::mir
