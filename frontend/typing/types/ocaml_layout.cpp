// The two ways in which OCaml lays out a declared type other than as a block of its fields. Miser unboxes as
// OCaml does. Its records of floats are flat anyway, but `Hashtbl.hash` has to know which OCaml's are.
#include <algorithm>
#include <unordered_set>

#include "frontend/typing/types/declarations.h"

namespace miser::typing {
namespace {

using Group = std::unordered_set<const TypeConstructor*>;

constexpr int max_unboxings = 100;  // `type t = A of t [@@unboxed]` has no end.

// The type of its one field, or of the one argument of its one constructor. Else null.
Type* only_field(const TypeConstructor& type) {
  if (type.fields.size() == 1) return type.fields.front()->type;
  bool has_one = type.constructors.size() == 1 && type.constructors.front()->arguments.size() == 1;
  return has_one ? type.constructors.front()->arguments.front() : nullptr;
}

// The type whose values it has, past any that are unboxed or private.
Type* representation_of(TypeStore& store, Type* type) {
  type = store.expand(type);
  for (int count = 0; count < max_unboxings && type->constructor; ++count) {
    Type* field =
        type->constructor->is_unboxed ? only_field(*type->constructor) : type->constructor->private_manifest;
    if (!field) break;
    type = store.expand(store.substitute(field, type->constructor->parameters, type->parts));
  }
  return type;
}

// OCaml decides this where the record is declared. It sees through no abstract type, and no type of `group`.
bool is_known_as_float(TypeStore& store, Type* type, const Group& group) {
  return !group.contains(resolved(type)->constructor) &&
         representation_of(store, type)->constructor == store.predefined().floating;
}

}  // namespace

void choose_ocaml_layouts(TypeStore& store, const std::vector<TypeConstructor*>& group) {
  Group members(group.begin(), group.end());
  auto is_float = [&](const Field* field) { return is_known_as_float(store, field->type, members); };
  for (TypeConstructor* type : group) {
    type->is_unboxed = only_field(*type) && has_attribute(type->attributes, "unboxed");
    type->has_flat_floats = !type->fields.empty() && std::ranges::all_of(type->fields, is_float);
  }
}

bool is_as_immediate(TypeStore& store, const TypeConstructor& actual, const TypeConstructor& declared) {
  if (!has_attribute(declared.attributes, "immediate")) return true;
  Type* type = representation_of(store, store.apply(&actual, actual.parameters));
  if (type->row) return type->row->is_closed && std::ranges::none_of(type->row->tags, &Tag::has_payload);
  const TypeConstructor* named = type->constructor;
  if (!named) return false;
  if (named->kind == TypeConstructor::Kind::variant)
    return named->constant_count == named->constructors.size();
  return named == store.predefined().integer || named == store.predefined().character ||
         (named->kind == TypeConstructor::Kind::abstract && has_attribute(named->attributes, "immediate"));
}

void check_layout_attributes(TypeStore& store, const TypeConstructor& type) {
  const TypeConstructor* record =
      type.constructors.empty() ? &type : type.constructors.front()->inline_record;
  if (has_attribute(type.attributes, "unboxed") &&
      (!type.is_unboxed || (record && record->fields.front()->is_mutable))) {
    throw type_error(type.span, "`{}` cannot be `[@@unboxed]`", type.name)
        .detail("that needs one constructor with one argument, or one field that is not mutable");
  }
  if (!is_as_immediate(store, type, type))
    throw type_error(type.span, "`{}` cannot be `[@@immediate]`: its values may be blocks", type.name);
}

}  // namespace miser::typing
