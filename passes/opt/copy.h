// Copying and renumbering code, for the passes that inline, specialise or duplicate it.
#pragma once

#include "ir/edit.h"
#include "ir/mir/mir.h"

namespace miser::opt {

// Calls `visit` with each value that a block defines or uses, by reference.
template <class Visit>
void for_each_value(mir::Block& block, Visit visit) {
  for (ValueId& parameter : block.parameters) visit(parameter);
  for (mir::Instr& instr : block.instrs) {
    for (ValueId& result : instr.results) visit(result);
  }
  for_each_use(block, visit);
}

// Numbers the values densely, so that tables of them are as small as the function.
inline void renumber_values(mir::Function& function) {
  Table<ValueId, mir::TypeId> old_types = std::exchange(function.types, {});
  Table<ValueId, ValueId> renamed(old_types.size());
  for (mir::Block& block : function.blocks) {
    for_each_value(block, [&](ValueId& value) {
      if (!renamed[value]) renamed[value] = function.add_value(old_types[value]);
      value = renamed[value];
    });
  }
}

// [@inline never] also asks that callers gain nothing from how the function treats the data that it is
// given or gives back. An assumption must go on covering just the code that it was written for.
inline bool hides_its_body(FunctionId function, const mir::Program& program) {
  DefinitionId definition = program.functions[function].identity.definition;
  if (!definition) return false;
  const Annotations& annotations = program.provenance.definitions[definition].annotations;
  return annotations.inlining == Inlining::never || annotations.assumption;
}

// Whether it is a tuple or an immutable record that is small enough to travel in registers.
inline bool is_plain_tuple(const mir::Shape& shape) {
  constexpr size_t most_fields = 6;
  return (shape.kind == mir::Shape::Kind::tuple || shape.kind == mir::Shape::Kind::record) &&
         !shape.has_mutable_field() && shape.size() <= most_fields;
}

// Roughly how many machine instructions it takes.
inline size_t size_of(const mir::Function& function) {
  size_t size = 0;
  for (const mir::Block& block : function.blocks) {
    size += block.edges.size() / 4;
    for (const mir::Instr& instr : block.instrs) {
      if (instr.is<mir::Literal>() || instr.is<Jump>() || instr.is<Return>()) continue;
      bool is_long = instr.is<mir::Make>() || instr.is<mir::MakeClosure>() || instr.is<mir::Apply>();
      size += (is_long ? 3 : 1) + instr.operands.size() / 3;
    }
  }
  return size;
}

}  // namespace miser::opt
