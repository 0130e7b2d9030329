// The types of polymorphic variants (Garrigue, "Programming with polymorphic variants", 1998).
//
// Such a type lists the tags that are present and those that are only allowed. Unless it is exact it has a
// *row variable*, which stands for the whole type, as the `'r` of `[> `A ] as 'r` does: the node is just the
// bounds on that variable. So generalisation and instantiation treat it like any other, and unification
// binds it to a type with tighter bounds. A type may contain itself, but only inside a payload.
#pragma once

#include <map>
#include <optional>

#include "frontend/typing/types/types.h"

namespace miser::typing {

// Whether its bounds may still tighten.
inline bool is_flexible(const Type& variant) {
  return resolved(variant.parts.back())->kind == Type::Kind::variable;
}

inline Type* payload_of(const Type& variant, std::string_view tag) {
  const Tag* found = variant.row->find(tag);
  return found ? variant.parts[found - variant.row->tags.data()] : nullptr;
}

// A tag that one row needs and the other does not allow, or to which only one gives a payload. Else null.
const Tag* conflicting_tag(const Row& left, const Row& right);

// A tag is its hash at run time, so no type may have two with the same. Says which, if these rows do.
std::optional<std::string> tags_with_one_hash(const Row& left, const Row& right = {});

// The bounds that meet both, if there are any.
std::optional<Row> meet(const Row& left, const Row& right);

// Whether it is an abbreviation that has this parameter only inside payloads. Then the argument may be
// recursive.
bool guards(const TypeConstructor& type, size_t parameter);

// Whether an abbreviation names itself only at its own parameters, so that it unfolds to a finite graph.
bool is_regular(TypeStore& store, const TypeConstructor& type);

Type* with_same_bounds(TypeStore& store, const Type& variant);  // And a new row variable.

// TypeStore::expand(), but it gives the same node for the same abbreviation and arguments. So a walk that
// remembers where it has been comes to an end in `type 'a t = [ `Cons of 'a * 'a t ]`.
class Unfolding {
 public:
  explicit Unfolding(TypeStore& store) : store_(store) {}
  Type* operator()(Type* type);

 private:
  TypeStore& store_;
  std::map<std::pair<const TypeConstructor*, std::vector<Type*>>, Type*> known_;
};

}  // namespace miser::typing
