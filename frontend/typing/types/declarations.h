// Declarations of types, exceptions and `val`s, which structures and signatures share.
#pragma once

#include "frontend/typing/context.h"

namespace miser::typing {

std::vector<TypeConstructor*> declare_types(Context& cx, const syntax::item::Types& item,
                                            const Module* owner);
void tie_private_row(Context& cx, TypeConstructor& type);  // Sets TypeConstructor::is_private_row.
bool is_cyclic(const TypeConstructor* type);               // Whether it is an abbreviation that never ends.
Rejection endless_type(const TypeConstructor& type, Span span);
TypeVariables parameters_of(const std::vector<syntax::TypeParameter>& parameters,
                            const std::vector<Type*>& variables);
void check_reexport(Context& cx, const TypeConstructor& type, Span span);
Constructor* declare_exception(Context& cx, const syntax::ExceptionDeclaration& declaration,
                               const Module* owner);
Value* declare_value(Context& cx, const syntax::Name& name, syntax::TypeId type,
                     const syntax::Attributes& attributes);

// ocaml_layout.cpp. Sets `is_unboxed` and `has_flat_floats` for types that have just been defined together.
void choose_ocaml_layouts(TypeStore& store, const std::vector<TypeConstructor*>& group);
void check_layout_attributes(TypeStore& store, const TypeConstructor& type);  // `unboxed` and `immediate`
// False if `declared` is `[@@immediate]`, and a value of `actual` may be a block.
bool is_as_immediate(TypeStore& store, const TypeConstructor& actual, const TypeConstructor& declared);

}  // namespace miser::typing
