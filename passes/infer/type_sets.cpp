// Making type sets, and the exact operations on them: subtyping, union, intersection and subtraction.
#include "passes/infer/type_sets.h"

#include <algorithm>

namespace miser::infer {
namespace {

using mir::DeclarationId;
using mir::Predefined;
using mir::TypeId;

// What a tuple holds at a position, or nothing if it is too short.
TypeSet item_at(const TypeNode& tuple, size_t position) {
  return position < tuple.parts.size() ? tuple.parts[position] : tuple.tail;
}

bool is_union(const mir::Type& type) {
  return type.kind == mir::Type::Kind::named && type.declaration() == declaration_of(Predefined::union_);
}

}  // namespace

TypeSets::TypeSets(mir::Types& types, const Limits& limits) : types_(types), limits_(limits) {
  intern({SetKind::never});
  intern({SetKind::any});
  intern({SetKind::tuple});
  intern({.kind = SetKind::tuple, .tail = any});
}

TypeSet TypeSets::intern(TypeNode node) {
  auto [place, is_new] = ids_.try_emplace(std::move(node), TypeSet(entries_.size()));
  if (!is_new) return place->second;
  const TypeNode& stored = place->first;
  bool is_closed = stored.kind == SetKind::named || stored.is_fixed_tuple();
  Extent own = stored.type ? extent_of(stored.type) : Extent{};
  Entry entry{&stored, own.depth, own.size, is_closed, is_closed || stored.kind == SetKind::union_};
  auto include = [&](TypeSet part) {
    entry.depth = std::max(entry.depth, depth(part) + (stored.kind == SetKind::tuple ? 1 : 0));
    entry.size = std::min(entry.size + size(part), largest_size);
    entry.is_concrete = entry.is_concrete && is_concrete(part);
    entry.is_finite = entry.is_finite && is_finite(part);
  };
  for (TypeSet part : stored.parts) include(part);
  if (stored.tail) include(stored.tail);
  return entries_.add(entry);
}

TypeSets::Extent TypeSets::extent_of(TypeId type) {
  if (auto found = extents_.find(type); found != extents_.end()) return found->second;
  Extent extent;
  for (TypeId argument : types_[type].arguments) {
    Extent inner = extent_of(argument);
    extent = {std::max(extent.depth, inner.depth + 1), std::min(extent.size + inner.size, largest_size)};
  }
  return extents_[type] = extent;
}

TypeSet TypeSets::of(TypeId type) {
  if (auto found = converted_.find(type); found != converted_.end()) return found->second;
  TypeSet set = convert(type);
  return converted_[type] = set;
}

TypeSet TypeSets::convert(TypeId id) {
  const mir::Type& type = types_[id];
  if (type.kind == mir::Type::Kind::variable || id == dyn_type) return any;
  if (id == unit_type) return unit;
  if (id == mir::Types::of(Predefined::any_tuple)) return any_tuple;
  if (type.kind == mir::Type::Kind::tuple || is_union(type)) {
    TypeList parts;
    for (TypeId argument : type.arguments) parts.push_back(of(argument));
    return is_union(type) ? unite(parts) : tuple(std::move(parts));
  }
  DeclarationId declaration = type.kind == mir::Type::Kind::named ? type.declaration() : DeclarationId();
  if (declaration && types_.declarations[declaration].is_abstract) return abstract(declaration);
  return types_.is_closed(id) ? intern({SetKind::named, id, declaration}) : family(declaration);
}

TypeSet TypeSets::tuple(TypeList items, TypeSet tail) {
  if (std::find(items.begin(), items.end(), never) != items.end()) return never;
  return intern(
      {.kind = SetKind::tuple, .parts = std::move(items), .tail = tail == never ? TypeSet() : tail});
}

TypeSet TypeSets::family(DeclarationId declaration) { return intern({SetKind::family, {}, declaration}); }

TypeSet TypeSets::abstract(DeclarationId declaration) { return intern({SetKind::abstract, {}, declaration}); }

TypeSet TypeSets::unite(const TypeList& sets) {
  TypeList kept;
  for (TypeSet set : sets) {
    for (TypeSet member : members(set)) {
      if (std::any_of(kept.begin(), kept.end(), [&](TypeSet old) { return is_subtype(member, old); }))
        continue;
      std::erase_if(kept, [&](TypeSet old) { return is_subtype(old, member); });
      kept.push_back(member);
    }
  }
  if (kept.size() <= 1) return kept.empty() ? never : kept.front();
  std::sort(kept.begin(), kept.end());
  return intern({.kind = SetKind::union_, .parts = std::move(kept)});
}

TypeId TypeSets::only_member(TypeSet concrete) {
  const TypeNode& node = (*this)[concrete];
  if (node.kind == SetKind::named) return node.type;
  if (node.parts.empty()) return unit_type;
  if (auto found = only_members_.find(concrete); found != only_members_.end()) return found->second;
  std::vector<TypeId> items;
  for (TypeSet part : node.parts) items.push_back(only_member(part));
  return only_members_[concrete] = types_.tuple(std::move(items));
}

TypeList TypeSets::members(TypeSet set) const {
  if (set == never) return {};
  return (*this)[set].kind == SetKind::union_ ? (*this)[set].parts : TypeList{set};
}

TypeSet TypeSets::component(TypeSet set, size_t position) {
  if (set == any) return any;
  TypeSet found = never;
  for (TypeSet member : members(set)) {
    const TypeNode& node = (*this)[member];
    if (node.kind == SetKind::tuple && item_at(node, position)) found = join(found, item_at(node, position));
  }
  return found;
}

std::optional<TypeList> TypeSets::distribute(TypeSet set, size_t most) {
  TypeList whole;
  for (TypeSet member : members(set)) {
    const TypeNode& node = (*this)[member];
    if (node.kind != SetKind::tuple || is_concrete(member)) {
      whole.push_back(member);
      continue;
    }
    std::vector<TypeList> rows{{}};
    for (TypeSet part : node.parts) {
      std::optional<TypeList> choices = distribute(part, most);
      if (!choices || rows.size() * choices->size() > most) return std::nullopt;
      std::vector<TypeList> longer;
      for (const TypeList& row : rows) {
        for (TypeSet choice : *choices) longer.emplace_back(row).push_back(choice);
      }
      rows = std::move(longer);
    }
    for (TypeList& row : rows) whole.push_back(tuple(std::move(row), node.tail));
  }
  if (whole.size() > most) return std::nullopt;
  return whole;
}

bool TypeSets::lies_under(DeclarationId declaration, DeclarationId ancestor) const {
  while (declaration && declaration != ancestor) declaration = types_.declarations[declaration].parent;
  return bool(declaration);
}

const std::vector<DeclarationId>& TypeSets::descendants(DeclarationId ancestor) {
  auto [place, is_new] = descendants_.try_emplace(ancestor);
  if (!is_new) return place->second;
  for (DeclarationId id : types_.declarations.ids()) {
    if (!types_.declarations[id].is_abstract && lies_under(id, ancestor)) place->second.push_back(id);
  }
  return place->second;
}

// ---- Subtyping ----

bool TypeSets::is_subtype(TypeSet lower_set, TypeSet upper_set) {
  if (lower_set == upper_set || lower_set == never || upper_set == any) return true;
  const TypeNode& lower = (*this)[lower_set];
  const TypeNode& upper = (*this)[upper_set];
  if (lower.kind == SetKind::union_) {
    return std::all_of(lower.parts.begin(), lower.parts.end(),
                       [&](TypeSet member) { return is_subtype(member, upper_set); });
  }
  auto is_in_a_member = [&] {
    return std::any_of(upper.parts.begin(), upper.parts.end(),
                       [&](TypeSet member) { return is_subtype(lower_set, member); });
  };
  if (lower.kind == SetKind::tuple) {
    if (upper.kind != SetKind::tuple && upper.kind != SetKind::union_) return false;
    uint64_t key = pair_key(lower_set.index, upper_set.index);
    if (auto found = tuple_subtypes_.find(key); found != tuple_subtypes_.end()) return found->second;
    bool answer = upper.kind == SetKind::tuple
                      ? is_tuple_subtype(lower, upper)
                      : is_in_a_member() || is_covered_piecewise(lower_set, upper_set);
    return tuple_subtypes_[key] = answer;
  }
  switch (upper.kind) {
    case SetKind::union_: return is_in_a_member();
    case SetKind::family: return lower.kind == SetKind::named && lower.declaration == upper.declaration;
    case SetKind::abstract: return lies_under(lower.declaration, upper.declaration);
    default: return false;
  }
}

bool TypeSets::is_tuple_subtype(const TypeNode& lower, const TypeNode& upper) {
  if (lower.parts.size() < upper.parts.size()) return false;
  if (lower.tail && !(upper.tail && is_subtype(lower.tail, upper.tail))) return false;
  for (size_t position = 0; position < lower.parts.size(); ++position) {
    TypeSet bound = item_at(upper, position);
    if (!bound || !is_subtype(lower.parts[position], bound)) return false;
  }
  return true;
}

// `(int or float) * int` lies in `int * int or float * int`, though in neither member.
bool TypeSets::is_covered_piecewise(TypeSet tuple_set, TypeSet upper) {
  constexpr size_t most_pieces = 1024;
  std::optional<TypeList> pieces = distribute(tuple_set, most_pieces);
  return pieces && pieces->size() > 1 &&
         std::all_of(pieces->begin(), pieces->end(), [&](TypeSet piece) { return is_subtype(piece, upper); });
}

// ---- Intersection and subtraction ----

TypeSet TypeSets::intersect(TypeSet left, TypeSet right) {
  if (is_subtype(left, right)) return left;
  if (is_subtype(right, left)) return right;
  if ((*this)[right].kind == SetKind::union_) std::swap(left, right);
  const TypeNode& node = (*this)[left];
  if (node.kind == SetKind::union_) {
    TypeList parts;
    for (TypeSet member : node.parts) parts.push_back(intersect(member, right));
    return unite(parts);
  }
  // The hierarchy is a tree, so two named types overlap only if one lies below the other.
  bool are_tuples = node.kind == SetKind::tuple && (*this)[right].kind == SetKind::tuple;
  return are_tuples ? intersect_tuples(node, (*this)[right]) : never;
}

TypeSet TypeSets::intersect_tuples(const TypeNode& left, const TypeNode& right) {
  TypeList items;
  for (size_t position = 0; position < std::max(left.parts.size(), right.parts.size()); ++position) {
    if (!item_at(left, position) || !item_at(right, position)) return never;
    items.push_back(intersect(item_at(left, position), item_at(right, position)));
    if (items.back() == never) return never;
  }
  return tuple(std::move(items), left.tail && right.tail ? intersect(left.tail, right.tail) : TypeSet());
}

TypeSet TypeSets::subtract(TypeSet from, TypeSet removed) {
  TypeList kept = members(from);
  std::erase_if(kept, [&](TypeSet member) { return is_subtype(member, removed); });
  return unite(kept);
}

TypeId erasure(mir::Types& types, TypeId id) {
  const mir::Type& type = types[id];
  if (type.kind == mir::Type::Kind::named) {
    return is_union(type) || types.declarations[type.declaration()].is_abstract ? dyn_type : id;
  }
  if (type.kind != mir::Type::Kind::tuple) return id;
  std::vector<TypeId> items;
  for (TypeId item : type.arguments) items.push_back(erasure(types, item));
  return types.tuple(std::move(items));
}

}  // namespace miser::infer
