// The operations on type sets that may answer with more than the truth. They give the lattice a finite
// height: a set that has passed through them has a bounded depth, length and number of members.
#include <algorithm>
#include <map>

#include "passes/infer/type_sets.h"

namespace miser::infer {

TypeSet TypeSets::join(TypeSet left, TypeSet right) {
  if (limits_.join) return limits_.join(*this, left, right);
  if (is_subtype(left, right)) return right;
  if (is_subtype(right, left)) return left;
  return limited(unite({left, right}));
}

TypeSet TypeSets::limited(TypeSet set) {
  if ((*this)[set].kind != SetKind::union_) return set;
  set = cut_tuples(set, limits_.tuple_depth);
  set = unite(merge_constructors(merge_tuples(members(set))));
  while (members(set).size() > std::max(limits_.union_length, 1u)) {
    last_limit_ = &Limits::union_length;
    TypeSet lifted = unite(lift_to_ancestors(members(set)));
    if (lifted == set) return any;
    set = lifted;
  }
  return set;
}

TypeSet TypeSets::cut_tuples(TypeSet set, uint32_t depth_left) {
  const TypeNode& node = (*this)[set];
  if (depth(set) <= depth_left + 1 && depth_left > 0) return set;
  if (set == unit || (node.kind != SetKind::tuple && node.kind != SetKind::union_)) return set;
  bool is_tuple = node.kind == SetKind::tuple;
  if (is_tuple && depth_left == 0) {
    last_limit_ = &Limits::tuple_depth;
    return any;
  }
  TypeList parts;
  for (TypeSet part : node.parts) parts.push_back(cut_tuples(part, depth_left - (is_tuple ? 1 : 0)));
  if (!is_tuple) return unite(parts);
  return tuple(std::move(parts), node.tail ? cut_tuples(node.tail, depth_left - 1) : TypeSet());
}

TypeList TypeSets::merge_tuples(const TypeList& all) {
  TypeList result;
  std::map<std::pair<size_t, bool>, TypeList> by_length;
  for (TypeSet member : all) {
    const TypeNode& node = (*this)[member];
    bool is_sibling = node.kind == SetKind::tuple && member != unit;
    (is_sibling ? by_length[{node.parts.size(), bool(node.tail)}] : result).push_back(member);
  }
  size_t most = std::max(limits_.union_siblings, 1u);
  if (all.size() - result.size() <= most) return all;
  TypeList merged;
  for (const auto& [length, tuples] : by_length) merged.push_back(merge_by_position(tuples));
  if (merged.size() > most) merged = {merge_by_position(merged)};
  last_limit_ = &Limits::union_siblings;
  result.insert(result.end(), merged.begin(), merged.end());
  return result;
}

TypeSet TypeSets::merge_by_position(const TypeList& tuples) {
  if (tuples.empty()) return never;
  size_t shortest = SIZE_MAX;
  for (TypeSet set : tuples) shortest = std::min(shortest, (*this)[set].parts.size());
  TypeList items(shortest, never);
  TypeSet tail = never;
  for (TypeSet set : tuples) {
    const TypeNode& node = (*this)[with_open_tail(set, shortest)];
    for (size_t position = 0; position < shortest; ++position) {
      items[position] = join(items[position], node.parts[position]);
    }
    if (node.tail) tail = join(tail, node.tail);
  }
  return tuple(std::move(items), tail);
}

TypeSet TypeSets::with_open_tail(TypeSet set, size_t kept) {
  const TypeNode& node = (*this)[set];
  if (node.parts.size() <= kept) return set;
  TypeSet tail = node.tail ? node.tail : never;
  for (size_t position = kept; position < node.parts.size(); ++position)
    tail = join(tail, node.parts[position]);
  return tuple(TypeList(node.parts.begin(), node.parts.begin() + kept), tail);
}

TypeList TypeSets::merge_constructors(const TypeList& all) {
  std::unordered_map<mir::DeclarationId, size_t> siblings;
  for (TypeSet member : all) {
    if ((*this)[member].kind == SetKind::named) ++siblings[(*this)[member].declaration];
  }
  TypeList result = all;
  for (TypeSet& member : result) {
    const TypeNode& node = (*this)[member];
    if (node.kind != SetKind::named || siblings[node.declaration] <= std::max(limits_.union_siblings, 1u))
      continue;
    last_limit_ = &Limits::union_siblings;
    member = family(node.declaration);
  }
  return result;
}

// The abstract types above a member, nearest first.
TypeList TypeSets::ancestors(TypeSet member) {
  const TypeNode& node = (*this)[member];
  if (node.kind == SetKind::tuple) return {any_tuple};
  TypeList found;
  for (mir::DeclarationId at = node.declaration; at && (at = types_.declarations[at].parent);) {
    found.push_back(abstract(at));
  }
  return found;
}

TypeList TypeSets::lift_to_ancestors(const TypeList& all) {
  std::unordered_map<TypeSet, size_t> members_under;
  for (TypeSet member : all) {
    for (TypeSet ancestor : ancestors(member)) ++members_under[ancestor];
  }
  TypeList result = all;
  for (TypeSet& member : result) {
    TypeList above = ancestors(member);
    auto shared =
        std::find_if(above.begin(), above.end(), [&](TypeSet set) { return members_under[set] > 1; });
    if (shared != above.end()) member = *shared;
  }
  return result;
}

TypeSet TypeSets::bounded(TypeSet set, uint32_t depth_left) {
  const TypeNode& node = (*this)[set];
  if (node.kind == SetKind::named) {
    if (depth(set) <= std::max(depth_left, 1u)) return set;
    last_limit_ = &Limits::type_depth;
    return family(node.declaration);
  }
  if (set == unit || (node.kind != SetKind::tuple && node.kind != SetKind::union_)) return set;
  if (depth(set) <= depth_left && size(set) <= limits_.tuple_length) return set;
  if (node.kind == SetKind::union_) {
    TypeList parts;
    for (TypeSet member : node.parts) parts.push_back(bounded(member, depth_left));
    return unite(parts);
  }
  if (depth_left <= 1) {
    last_limit_ = &Limits::type_depth;
    return any;
  }
  const TypeNode& cut = (*this)[with_open_tail(set, limits_.tuple_length)];
  if (&cut != &node) last_limit_ = &Limits::tuple_length;
  TypeList items;
  for (size_t position = 0; position < cut.parts.size(); ++position) {
    bool repeats = position > 0 && cut.parts[position] == cut.parts[position - 1];
    items.push_back(repeats ? items.back() : bounded(cut.parts[position], depth_left - 1));
  }
  return tuple(std::move(items), cut.tail ? bounded(cut.tail, depth_left - 1) : TypeSet());
}

}  // namespace miser::infer
