// The types that dispatch sees. Each is a set of run-time types, and subtyping is inclusion.
//
//     int  <:  int or float  <:  number  <:  dyn          int * int  <:  number * dyn  <:  tuple(dyn...)
//
// Tuples are covariant, and every other constructor is invariant. An abstract type is open: it is more than
// the union of its children. Sets are interned. type_sets.cpp has the exact operations, type_limits.cpp the
// ones that widen, and type_text.cpp the printer.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ir/mir/types.h"
#include "passes/infer/hashing.h"
#include "passes/infer/limits.h"
#include "support/containers.h"

namespace miser::infer {

using TypeList = std::vector<TypeSet>;

struct TypeNode {
  enum class Kind : uint8_t {
    never,
    any,
    named,     // One closed type that is not a tuple: `int`, `dyn array`, `int -> int`.
    family,    // A constructor with unknown arguments: `_ array`. With no declaration, every arrow.
    abstract,  // All that is, or ever will be, declared under it.
    tuple,     // `parts`, then any number of `tail`. `unit` is the empty one.
    union_,    // Two or more `parts`. None is a union, or lies below another.
  };
  Kind kind = Kind::never;
  mir::TypeId type;
  mir::DeclarationId declaration;
  TypeList parts;
  TypeSet tail;

  bool is_fixed_tuple() const { return kind == Kind::tuple && !tail; }
  bool operator==(const TypeNode&) const = default;
  uint64_t hash() const { return mix_all(mix(pair_key(type.index, declaration.index), tail.index), parts); }
};

using SetKind = TypeNode::Kind;

class TypeSets {
 public:
  TypeSets(mir::Types& types, const Limits& limits);

  static constexpr TypeSet never{0};
  static constexpr TypeSet any{1};
  static constexpr TypeSet unit{2};
  static constexpr TypeSet any_tuple{3};

  const TypeNode& operator[](TypeSet set) const { return *entries_[set].node; }
  mir::Types& static_types() const { return types_; }

  // ---- Making sets ----

  // The run-time types of the values of a dispatch type. A type variable may stand for anything.
  TypeSet of(mir::TypeId type);
  TypeSet tuple(TypeList items, TypeSet tail = {});
  TypeSet family(mir::DeclarationId declaration);
  TypeSet abstract(mir::DeclarationId declaration);
  TypeSet unite(const TypeList& sets);
  TypeSet map_parts(TypeSet tuple_or_union, const std::function<TypeSet(TypeSet)>& change);  // The tail too.

  // ---- Questions ----

  bool is_concrete(TypeSet set) const { return entries_[set].is_concrete; }  // It has one member.
  bool is_finite(TypeSet set) const { return entries_[set].is_finite; }      // A union of concrete types.
  uint32_t depth(TypeSet set) const { return entries_[set].depth; }
  uint32_t size(TypeSet set) const { return entries_[set].size; }
  uint32_t static_size(mir::TypeId type) { return extent_of(type).size; }
  mir::TypeId only_member(TypeSet concrete);
  TypeList members(TypeSet set) const;  // A union's parts; else the set itself, unless it is `never`.
  // The component at this position of whichever tuples in the set have one.
  TypeSet component(TypeSet set, size_t position);
  // The same set as a list of sets with no union outside an open tail, if that takes at most `most`.
  std::optional<TypeList> distribute(TypeSet set, size_t most);
  // The declarations with values that lie under an abstract type.
  const std::vector<mir::DeclarationId>& descendants(mir::DeclarationId ancestor);
  TypeList ancestors(TypeSet member);  // The abstract types above it, nearest first.

  bool is_subtype(TypeSet lower, TypeSet upper);
  TypeSet intersect(TypeSet left, TypeSet right);
  TypeSet subtract(TypeSet from, TypeSet removed);  // Drops whole members only.

  // ---- Widening ----

  TypeSet join(TypeSet left, TypeSet right);  // The union, within the limits.
  TypeSet bounded(TypeSet set, uint32_t depth);
  TypeSet with_open_tail(TypeSet tuple, size_t kept);  // Joins the components past `kept` into the tail.
  TypeSet merge_by_position(const TypeList& tuples);
  // The last limit that made an answer wider, for reports. Reading it forgets it.
  Limit take_limit() { return std::exchange(last_limit_, nullptr); }

  std::string text(TypeSet set);
  std::string list_text(TypeSet arguments);  // A tuple as the arguments of a call: `int, float...`.

 private:
  struct Entry {
    const TypeNode* node;
    uint32_t depth;
    uint32_t size;
    bool is_concrete;
    bool is_finite;
  };
  struct Extent {
    uint32_t depth = 1;
    uint32_t size = 1;
  };

  TypeSet intern(TypeNode node);
  Extent extent_of(mir::TypeId type);

  mir::Types& types_;
  const Limits& limits_;
  Table<TypeSet, Entry> entries_;
  std::unordered_map<TypeNode, TypeSet, HashMember> ids_;
  std::unordered_map<mir::TypeId, TypeSet> converted_;
  std::unordered_map<mir::TypeId, Extent> extents_;
  std::unordered_map<TypeSet, mir::TypeId> only_members_;
  std::unordered_map<uint64_t, bool> tuple_subtypes_;
  std::unordered_map<mir::DeclarationId, std::vector<mir::DeclarationId>> descendants_;
  Limit last_limit_ = nullptr;
};

// Splits a union: replaces each row with one for each member, which it has at `index`.
template <class Row>
void split_rows(std::vector<Row>& rows, size_t index, const Row& members) {
  for (Row& row : std::exchange(rows, {})) {
    for (const auto& member : members)  // The last takes the row itself, which may be long.
      rows.emplace_back(&member == &members.back() ? std::exchange(row, {}) : row)[index] = member;
  }
}

// A dispatch type with `dyn` in place of each abstract type and union.
mir::TypeId erasure(mir::Types& types, mir::TypeId type);

inline constexpr mir::TypeId dyn_type = mir::Types::of(mir::Predefined::dyn);
inline constexpr mir::TypeId unit_type = mir::Types::of(mir::Predefined::unit);
inline constexpr mir::TypeId bool_type = mir::Types::of(mir::Predefined::bool_);

// Sizes only ever get compared, and types share their parts, so sums stop here.
inline constexpr uint32_t largest_size = 1 << 24;

}  // namespace miser::infer
