// Turns the checker's types into Mir's, and says how their blocks are laid out.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "frontend/typing/modules/frames.h"
#include "ir/mir/mir.h"

namespace miser::lower {

using mir::TypeId;
using typing::Frame;
using TypeIds = std::vector<TypeId>;

inline constexpr TypeId int_type = mir::Types::of(mir::Predefined::int_);
inline constexpr TypeId bool_type = mir::Types::of(mir::Predefined::bool_);
inline constexpr TypeId unit_type = mir::Types::of(mir::Predefined::unit);
inline constexpr TypeId float_type = mir::Types::of(mir::Predefined::float_);
inline constexpr TypeId string_type = mir::Types::of(mir::Predefined::string);
inline constexpr TypeId exception_type = mir::Types::of(mir::Predefined::exn);
inline constexpr TypeId dyn_type = mir::Types::of(mir::Predefined::dyn);
inline constexpr TypeId no_type;  // Of descriptors, and of other values that the source cannot name.

class TypeLowering {
 public:
  TypeLowering(typing::TypeStore& store, typing::Frames& frames, const Sources& sources,
               mir::Program& program);

  // A variable of the checker's is the same Mir variable in every frame, and no other is.
  TypeId lower(typing::Type* type, const Frame* frame);
  TypeIds lower(const std::vector<typing::Type*>& types, const Frame* frame);

  // What each of `variables` stands for, where `instance` is an instance of `scheme`.
  TypeIds instantiate(const TypeIds& variables, TypeId scheme, TypeId instance) const;

  // Of a function type, after `count` arguments.
  TypeId result_of(TypeId function, size_t count) const;
  TypeIds parameters_of(TypeId function, size_t count) const;

  bool is_scalar(TypeId type) { return type && types_.is_pointer_free(types_.representation(type)); }

  // A polymorphic field that could hold a function holds instead a function from descriptors, one for each
  // of its variables, to the value.
  bool takes_descriptors(const typing::Field& field, const Frame* frame);

  // These shapes do not claim to be free of pointers. `type` is that of the block.
  mir::ShapeId tuple_shape(size_t size);
  mir::ShapeId constructor_shape(const typing::Constructor& constructor, TypeId type);
  mir::ShapeId record_shape(const typing::TypeConstructor& record, TypeId type);
  mir::ShapeId any_exception_shape();  // Just the constructor.
  mir::ShapeId ref_shape(TypeId type);
  mir::ShapeId internal_shape(std::string description, size_t size, bool is_mutable);
  mir::ShapeId made_pointer_free(mir::ShapeId shape);
  mir::ShapeId made_mutable(mir::ShapeId shape);
  bool is_unboxed(mir::ShapeId shape) const;  // Then there is no such block: the value is its one field.

  // Where a shape's first argument or declared field is: an exception starts with its constructor.
  uint32_t first_field(mir::ShapeId shape) const;
  // The type of a declared field, in a block of type `owner`. None for an exception's.
  TypeId field_type(mir::ShapeId shape, size_t index, TypeId owner);

 private:
  TypeId lower_revealed(typing::Type* type);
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
  const typing::Predefined& predefined_;
  mir::Types& types_;
  mir::Shapes& shapes_;
  uint32_t variable_count_ = 0;
  std::unordered_map<const typing::Type*, TypeId> lowered_;
  std::unordered_map<const typing::TypeConstructor*, mir::DeclarationId> declarations_;
  std::unordered_map<const typing::TypeConstructor*, std::vector<typing::Type*>> outer_variables_;
  std::unordered_map<TypeId, bool> holds_function_;
  std::unordered_map<size_t, mir::ShapeId> tuple_shapes_;
  std::map<std::pair<const void*, mir::DeclarationId>, mir::ShapeId> known_shapes_;
};

}  // namespace miser::lower
