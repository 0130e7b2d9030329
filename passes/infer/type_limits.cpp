// The operations on type sets that may answer with more than the truth. They give the lattice a finite
// height: a set that has passed through them has a bounded depth, length and number of members.
#include <map>

#include "passes/infer/type_sets.h"

namespace miser::infer {
namespace {

// Brings a union within the limits, by steps that each lose more than the one before.
struct UnionWidener {
  TypeSets& sets;
  const Limits& limits;
  Limit& reached;
  size_t most_siblings = std::max(limits.union_siblings, 1U);

  TypeSet widen(TypeSet set) {
    set = sets.unite(merge_constructors(merge_tuples(sets.members(cut_tuples(set, limits.tuple_depth)))));
    while (sets.members(set).size() > std::max(limits.union_length, 1U)) {
      reached = &Limits::union_length;
      TypeSet lifted = sets.unite(lift_to_ancestors(sets.members(set)));
      if (std::exchange(set, lifted) == lifted) return TypeSets::any;
    }
    return set;
  }

  TypeSet cut_tuples(TypeSet set, uint32_t depth_left) {
    if (sets.depth(set) <= depth_left + 1 && depth_left > 0) return set;
    if (sets[set].kind == SetKind::union_)
      return sets.map_parts(set, [&](TypeSet member) { return cut_tuples(member, depth_left); });
    if (sets[set].kind != SetKind::tuple || set == TypeSets::unit) return set;
    if (depth_left > 0)
      return sets.map_parts(set, [&](TypeSet item) { return cut_tuples(item, depth_left - 1); });
    reached = &Limits::tuple_depth;
    return TypeSets::any;
  }

  TypeList merge_tuples(const TypeList& members) {
    TypeList result;
    std::map<std::pair<size_t, bool>, TypeList> by_length;
    for (TypeSet member : members) {
      const TypeNode& node = sets[member];
      bool is_sibling = node.kind == SetKind::tuple && member != TypeSets::unit;
      (is_sibling ? by_length[{node.parts.size(), bool(node.tail)}] : result).push_back(member);
    }
    if (members.size() - result.size() <= most_siblings) return members;
    auto merged = mapped(by_length, [&](auto& group) { return sets.merge_by_position(group.second); });
    extend(result, merged.size() > most_siblings ? TypeList{sets.merge_by_position(merged)} : merged);
    reached = &Limits::union_siblings;
    return result;
  }

  TypeList merge_constructors(TypeList members) {
    std::unordered_map<mir::DeclarationId, size_t> siblings;
    for (TypeSet member : members) siblings[sets[member].declaration] += sets[member].kind == SetKind::named;
    for (TypeSet& member : members) {
      if (sets[member].kind != SetKind::named || siblings[sets[member].declaration] <= most_siblings)
        continue;
      reached = &Limits::union_siblings;
      member = sets.family(sets[member].declaration);
    }
    return members;
  }

  TypeList lift_to_ancestors(const TypeList& members) {
    std::unordered_map<TypeSet, size_t> members_under;
    for (TypeSet member : members) {
      for (TypeSet ancestor : sets.ancestors(member)) ++members_under[ancestor];
    }
    return mapped(members, [&](TypeSet member) {
      TypeList above = sets.ancestors(member);
      auto shared = std::ranges::find_if(above, [&](TypeSet set) { return members_under[set] > 1; });
      return shared != above.end() ? *shared : member;
    });
  }
};

}  // namespace

TypeSet TypeSets::join(TypeSet left, TypeSet right) {
  if (limits_.join) return limits_.join(*this, left, right);
  if (is_subtype(left, right)) return right;
  if (is_subtype(right, left)) return left;
  TypeSet both = unite({left, right});
  return (*this)[both].kind == SetKind::union_ ? UnionWidener{*this, limits_, last_limit_}.widen(both) : both;
}

TypeSet TypeSets::merge_by_position(const TypeList& tuples) {
  if (tuples.empty()) return never;
  size_t shortest = SIZE_MAX;
  for (TypeSet set : tuples) shortest = std::min(shortest, (*this)[set].parts.size());
  TypeList items(shortest, never);
  TypeSet tail = never;
  for (TypeSet set : tuples) {
    const TypeNode& node = (*this)[with_open_tail(set, shortest)];
    for (size_t at = 0; at < shortest; ++at) items[at] = join(items[at], node.parts[at]);
    if (node.tail) tail = join(tail, node.tail);
  }
  return tuple(std::move(items), tail);
}

TypeSet TypeSets::with_open_tail(TypeSet set, size_t kept) {
  const TypeNode& node = (*this)[set];
  if (node.parts.size() <= kept) return set;
  TypeSet tail = node.tail ? node.tail : never;
  for (size_t at = kept; at < node.parts.size(); ++at) tail = join(tail, node.parts[at]);
  return tuple(TypeList(node.parts.begin(), node.parts.begin() + kept), tail);
}

TypeList TypeSets::ancestors(TypeSet member) {
  if ((*this)[member].kind == SetKind::tuple) return {any_tuple};
  TypeList found;
  for (mir::DeclarationId at = (*this)[member].declaration; at && (at = types_.declarations[at].parent);)
    found.push_back(abstract(at));
  return found;
}

TypeSet TypeSets::bounded(TypeSet set, uint32_t depth_left) {
  const TypeNode& node = (*this)[set];
  if (depth(set) <= std::max(depth_left, 1U) && (node.type || size(set) <= limits_.tuple_length)) return set;
  if (node.kind == SetKind::union_)
    return map_parts(set, [&](TypeSet member) { return bounded(member, depth_left); });
  if (set == unit || (node.kind != SetKind::tuple && node.kind != SetKind::named)) return set;
  if (node.kind == SetKind::named || depth_left <= 1) {
    last_limit_ = &Limits::type_depth;
    return node.kind == SetKind::named ? family(node.declaration) : any;
  }
  TypeSet shortened = with_open_tail(set, limits_.tuple_length);
  if (shortened != set) last_limit_ = &Limits::tuple_length;
  return map_parts(shortened, [&](TypeSet item) { return bounded(item, depth_left - 1); });
}

}  // namespace miser::infer
