// Core's types are Mir's. These are the questions that only its passes ask of them.
#pragma once

#include "ir/core/core.h"

namespace miser::core {

inline constexpr TypeId int_type = mir::Types::of(mir::Predefined::int_);
inline constexpr TypeId bool_type = mir::Types::of(mir::Predefined::bool_);
inline constexpr TypeId unit_type = mir::Types::of(mir::Predefined::unit);
inline constexpr TypeId float_type = mir::Types::of(mir::Predefined::float_);
inline constexpr TypeId string_type = mir::Types::of(mir::Predefined::string);
inline constexpr TypeId exception_type = mir::Types::of(mir::Predefined::exn);
inline constexpr TypeId dyn_type = mir::Types::of(mir::Predefined::dyn);
using mir::descriptor_type;
using mir::word_type;

// Of a function type, after `count` arguments. Past its last arrow, these give words.
TypeId result_of(const mir::Types& types, TypeId function, size_t count);
TypeIds parameters_of(const mir::Types& types, TypeId function, size_t count);

// What each of `variables` stands for, where `instance` is an instance of `scheme`.
TypeIds instantiate(const mir::Types& types, const TypeIds& variables, TypeId scheme, TypeId instance);

// What a descriptor says of the type. It leaves out the payloads of polymorphic variants, which have
// witnesses.
TypeId described_part(mir::Types& types, TypeId type);

inline bool is_scalar(mir::Types& types, TypeId type) {
  return types.is_pointer_free(types.representation(type));
}

}  // namespace miser::core
