// Chooses among constructors and fields of the same name: by the expected type if that is known, even from a
// module that is not open; else by the set of fields that are written; else the latest.
#pragma once

#include "frontend/typing/context.h"

namespace miser::typing {

struct ConstructorInstance {
  Type* result;
  std::vector<Type*> arguments;  // For an inline record, just that.
  std::vector<Type*> variables;  // What stands for the constructor's own, or for its type's parameters.
};

bool is_constructor_of(Context& cx, const Constructor& constructor, const TypeConstructor* type);
const Constructor* choose_constructor(Context& cx, const syntax::Path& path, Type* expected);
const Constructor* choose_list_constructor(Context& cx, std::string_view name, Span span, Type* expected);
ConstructorInstance instance_of(Context& cx, const Constructor& constructor);
Rejection wrong_arity(Context& cx, const Constructor& constructor, size_t given, Span span);
// The fields of one record type. `known` is that type, or a variable. `is_complete` if all must be there.
std::vector<const Field*> choose_fields(Context& cx, const std::vector<const syntax::Path*>& labels,
                                        Type* known, bool is_complete, Span span);
const Field* choose_field(Context& cx, const syntax::Path& label, Type* known);
Type* field_type(Context& cx, const Field& field,
                 Type* record);  // With new variables for those it quantifies.

}  // namespace miser::typing
