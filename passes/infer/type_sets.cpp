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

bool lies_under(const mir::Types& types, DeclarationId declaration, DeclarationId ancestor) {
  while (declaration && declaration != ancestor) declaration = types.declarations[declaration].parent;
  return bool(declaration);
}

bool is_tuple_subtype(TypeSets& sets, const TypeNode& lower, const TypeNode& upper) {
  if (lower.parts.size() < upper.parts.size()) return false;
  if (lower.tail && !(upper.tail && sets.is_subtype(lower.tail, upper.tail))) return false;
  for (size_t position = 0; position < lower.parts.size(); ++position) {
    TypeSet bound = item_at(upper, position);
    if (!bound || !sets.is_subtype(lower.parts[position], bound)) return false;
  }
  return true;
}

// `(int or float) * int` lies in `int * int or float * int`, though in neither member.
bool is_covered_piecewise(TypeSets& sets, TypeSet tuple, TypeSet upper) {
  constexpr size_t most_pieces = 1024;
  std::optional<TypeList> pieces = sets.distribute(tuple, most_pieces);
  return pieces && pieces->size() > 1 &&
         std::ranges::all_of(*pieces, [&](TypeSet piece) { return sets.is_subtype(piece, upper); });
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

TypeSet TypeSets::of(TypeId id) {
  const mir::Type& type = types_[id];
  if (type.kind == mir::Type::Kind::variable || id == dyn_type) return any;
  if (id == unit_type) return unit;
  if (id == mir::Types::of(Predefined::any_tuple)) return any_tuple;
  return remembered(converted_, id, [&] {
    if (type.kind == mir::Type::Kind::tuple || is_union(type)) {
      TypeList parts = mapped(type.arguments, [&](TypeId argument) { return of(argument); });
      return is_union(type) ? unite(parts) : tuple(std::move(parts));
    }
    DeclarationId declaration = type.kind == mir::Type::Kind::named ? type.declaration() : DeclarationId();
    if (declaration && types_.declarations[declaration].is_abstract) return abstract(declaration);
    return types_.is_closed(id) ? intern({SetKind::named, id, declaration}) : family(declaration);
  });
}

TypeSet TypeSets::tuple(TypeList items, TypeSet tail) {
  if (std::ranges::count(items, never) > 0) return never;
  return intern({SetKind::tuple, {}, {}, std::move(items), tail == never ? TypeSet() : tail});
}

TypeSet TypeSets::family(DeclarationId declaration) { return intern({SetKind::family, {}, declaration}); }

TypeSet TypeSets::abstract(DeclarationId declaration) { return intern({SetKind::abstract, {}, declaration}); }

TypeSet TypeSets::unite(const TypeList& sets) {
  TypeList kept;
  for (TypeSet set : sets) {
    for (TypeSet member : members(set)) {
      if (std::ranges::any_of(kept, [&](TypeSet old) { return is_subtype(member, old); })) continue;
      std::erase_if(kept, [&](TypeSet old) { return is_subtype(old, member); });
      kept.push_back(member);
    }
  }
  if (kept.size() <= 1) return kept.empty() ? never : kept.front();
  std::ranges::sort(kept);
  return intern({.kind = SetKind::union_, .parts = std::move(kept)});
}

// Types share their parts, so one that repeats is changed just once.
TypeSet TypeSets::map_parts(TypeSet set, const std::function<TypeSet(TypeSet)>& change) {
  const TypeNode& node = (*this)[set];
  TypeList parts = node.parts;
  for (size_t at = 0; at < parts.size(); ++at)
    parts[at] = at > 0 && parts[at] == node.parts[at - 1] ? parts[at - 1] : change(parts[at]);
  if (node.kind == SetKind::union_) return unite(parts);
  return tuple(std::move(parts), node.tail ? change(node.tail) : TypeSet());
}

TypeId TypeSets::only_member(TypeSet concrete) {
  const TypeNode& node = (*this)[concrete];
  if (node.kind == SetKind::named) return node.type;
  if (node.parts.empty()) return unit_type;
  return remembered(only_members_, concrete, [&] {
    return types_.tuple(mapped(node.parts, [&](TypeSet part) { return only_member(part); }));
  });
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
    std::vector<TypeList> rows{node.parts};
    for (size_t position = 0; position < node.parts.size(); ++position) {
      std::optional<TypeList> choices = distribute(node.parts[position], most);
      if (!choices || rows.size() * choices->size() > most) return std::nullopt;
      split_rows(rows, position, *choices);
    }
    for (TypeList& row : rows) whole.push_back(tuple(std::move(row), node.tail));
  }
  if (whole.size() > most) return std::nullopt;
  return whole;
}

const std::vector<DeclarationId>& TypeSets::descendants(DeclarationId ancestor) {
  auto [place, is_new] = descendants_.try_emplace(ancestor);
  if (!is_new) return place->second;
  for (DeclarationId id : types_.declarations.ids()) {
    if (!types_.declarations[id].is_abstract && lies_under(types_, id, ancestor)) place->second.push_back(id);
  }
  return place->second;
}

// ---- Subtyping ----

bool TypeSets::is_subtype(TypeSet lower_set, TypeSet upper_set) {
  if (lower_set == upper_set || lower_set == never || upper_set == any) return true;
  const TypeNode& lower = (*this)[lower_set];
  const TypeNode& upper = (*this)[upper_set];
  if (lower.kind == SetKind::union_)
    return std::ranges::all_of(lower.parts, [&](TypeSet member) { return is_subtype(member, upper_set); });
  auto holds_it = [&](TypeSet member) { return is_subtype(lower_set, member); };
  if (lower.kind == SetKind::tuple && (upper.kind == SetKind::tuple || upper.kind == SetKind::union_)) {
    return remembered(tuple_subtypes_, pair_key(lower_set.index, upper_set.index), [&] {
      if (upper.kind == SetKind::tuple) return is_tuple_subtype(*this, lower, upper);
      return std::ranges::any_of(upper.parts, holds_it) || is_covered_piecewise(*this, lower_set, upper_set);
    });
  }
  switch (upper.kind) {
    case SetKind::union_: return std::ranges::any_of(upper.parts, holds_it);
    case SetKind::family: return lower.kind == SetKind::named && lower.declaration == upper.declaration;
    case SetKind::abstract: return lies_under(types_, lower.declaration, upper.declaration);
    default: return false;
  }
}

// ---- Intersection and subtraction ----

TypeSet TypeSets::intersect(TypeSet one, TypeSet other) {
  if (is_subtype(one, other)) return one;
  if (is_subtype(other, one)) return other;
  if ((*this)[other].kind == SetKind::union_) std::swap(one, other);
  const TypeNode& left = (*this)[one];
  const TypeNode& right = (*this)[other];
  if (left.kind == SetKind::union_)
    return map_parts(one, [&](TypeSet part) { return intersect(part, other); });
  // The hierarchy is a tree, so two named types overlap only if one lies below the other.
  if (left.kind != SetKind::tuple || right.kind != SetKind::tuple) return never;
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
  return types.tuple(mapped(type.arguments, [&](TypeId item) { return erasure(types, item); }));
}

}  // namespace miser::infer
