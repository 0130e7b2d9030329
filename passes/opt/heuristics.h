// The judgements about functions and blocks that several passes must make alike.
#pragma once

#include "ir/mir/mir.h"

namespace miser::opt {

// A user's [@inline never] also asks that callers gain nothing from how the function treats the data that it
// is given or gives back. An assumption must go on covering just the code that it was written for.
inline bool hides_its_body(FunctionId function, const mir::Program& program) {
  DefinitionId definition = program.functions[function].identity.definition;
  if (!definition) return false;
  const Definition& source = program.provenance.definitions[definition];
  return (source.annotations.inlining == Inlining::never && !source.is_library) ||
         source.annotations.assumption;
}

// Copies of a function's body would repeat each site in the notes about a broken promise.
inline bool may_copy(FunctionId function, const mir::Program& program) {
  DefinitionId definition = program.functions[function].identity.definition;
  return !hides_its_body(function, program) &&
         (!definition || program.provenance.definitions[definition].annotations.promises.empty());
}

// Whether it is a tuple or an immutable record that is small enough to travel in registers.
inline bool is_plain_tuple(const mir::Shape& shape) {
  constexpr size_t most_fields = 6;
  return (shape.kind == mir::Shape::Kind::tuple || shape.kind == mir::Shape::Kind::record) &&
         !shape.has_mutable_field() && shape.size() <= most_fields;
}

// Whether the field is of its own block's type, as the tail of a list is.
inline bool is_link(mir::ShapeId id, size_t field, const mir::Program& program) {
  const mir::Shape& shape = program.shapes[id];
  if (!shape.declaration || shape.kind > mir::Shape::Kind::constructor) return false;
  const mir::Declaration& declaration = program.types.declarations[shape.declaration];
  const mir::Type& type = program.types[declaration.constructors[shape.tag].fields[field].type];
  return type.kind == mir::Type::Kind::named && type.declaration() == shape.declaration;
}

// Roughly how many machine instructions it takes.
inline size_t size_of(const mir::Function& function) {
  size_t size = 0;
  for (const mir::Block& block : function.blocks) {
    size += block.edges.size() / 4;
    for (const mir::Instr& instr : block.instrs) {
      if (instr.is<mir::Literal>() || instr.is<Jump>() || instr.is<Return>() || instr.is<Mark>()) continue;
      if (instr.is<CallExternal>() && instr.operands.empty()) continue;  // A poll must not change a verdict.
      bool is_long = instr.is<mir::Make>() || instr.is<mir::MakeClosure>() || instr.is<mir::Apply>();
      size += (is_long ? 3 : 1) + instr.operands.size() / 3;
    }
  }
  return size;
}

}  // namespace miser::opt
