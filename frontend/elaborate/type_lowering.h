// Turns the checker's types into Mir's, and says how their blocks are laid out.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "frontend/typing/modules/frames.h"
#include "ir/core/builder.h"

namespace miser::elaborate {

using core::bool_type, core::dyn_type, core::exception_type, core::float_type, core::int_type,
    core::string_type, core::unit_type, core::word_type;
using core::TypeId, core::TypeIds;
using typing::Frame;

class TypeLowering {
 public:
  TypeLowering(typing::TypeStore& store, typing::Frames& frames, const Sources& sources,
               core::Program& program);

  // A variable of the checker's is the same Mir variable in every frame, and no other is.
  TypeId lower(typing::Type* type, const Frame* frame);
  TypeIds lower(const std::vector<typing::Type*>& types, const Frame* frame) {
    return mapped(types, [&](typing::Type* type) { return lower(type, frame); });
  }

  // A polymorphic field that could hold a function holds instead a function from descriptors, one for each
  // of its variables, to the value.
  bool takes_descriptors(const typing::Field& field, const Frame* frame);

  // The program's constant tags are the constants of one variant type, in OCaml's order: that of their
  // hashes.
  uint32_t tag_of(const typing::Constructor& constructor) const;
  uint32_t constant_count(const typing::TypeConstructor& variant) const;
  TypeIds arguments_of(const typing::Constructor& exception, const Frame* frame);

  // These shapes do not claim to be free of pointers. `type` is that of the block.

  mir::ShapeId constructor_shape(const typing::Constructor& constructor, TypeId type);
  mir::ShapeId record_shape(const typing::TypeConstructor& record, TypeId type);

  mir::ShapeId ref_shape(TypeId type);

  // Where a shape's first argument or declared field is: an exception starts with its constructor.
  uint32_t first_field(mir::ShapeId shape) const;
  std::pair<mir::ShapeId, uint32_t> position_of(const typing::Field& field, TypeId record);
  // The type of a declared field, in a block of type `owner`. A word for an exception's.
  TypeId field_type(mir::ShapeId shape, size_t index, TypeId owner);

 private:
  TypeId lower_revealed(typing::Type* type);
  TypeIds lower_revealed(const std::vector<typing::Type*>& types);
  TypeId lower_named(const typing::Type& type);
  mir::DeclarationId declare(const typing::TypeConstructor& type);
  mir::FieldDeclaration declare_field(const typing::Field& field, const TypeIds& parameters);
  TypeId over_parameters(TypeId type, const TypeIds& parameters);
  const std::vector<typing::Type*>& outer_variables(const typing::TypeConstructor& type);
  bool may_hold_function(TypeId type);
  mir::DeclarationId declaration_of(TypeId type) const;

  typing::TypeStore& store_;
  typing::Frames& frames_;
  const Sources& sources_;
  core::Program& program_;
  const typing::Predefined& predefined_ = store_.predefined();
  mir::Types& types_ = program_.mir.types;
  mir::Shapes& shapes_ = program_.mir.shapes;
  uint32_t variable_count_ = 0;
  std::vector<std::pair<int64_t, std::string_view>> constant_tags_;
  std::unordered_map<const typing::Type*, TypeId> lowered_;
  std::unordered_map<const typing::TypeConstructor*, mir::DeclarationId> declarations_;
  std::unordered_map<const typing::TypeConstructor*, std::vector<typing::Type*>> outer_variables_;
  std::unordered_map<TypeId, bool> holds_function_;

  std::map<std::pair<const typing::Declaration*, mir::DeclarationId>, mir::ShapeId> known_shapes_;
};

}  // namespace miser::elaborate
