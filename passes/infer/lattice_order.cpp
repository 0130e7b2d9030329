// The order of the lattice: comparison, join, narrowing and widening.
#include "passes/infer/lattice.h"

namespace miser::infer {
namespace {

// Whether two elements can be compared, or joined, part by part.
bool have_same_head(const ElementNode& left, const ElementNode& right) {
  return left.kind == right.kind && left.index == right.index && left.parts.size() == right.parts.size() &&
         left.kind != ElementKind::one_of;
}

}  // namespace

bool Lattice::is_below(Element lower, Element upper) {
  if (lower == upper || lower == bottom || upper == any) return true;
  if (lower == any || upper == bottom) return false;
  if ((*this)[lower].parts.empty()) return compare(lower, upper);
  return remembered(comparisons_, pair_key(lower.index, upper.index), [&] { return compare(lower, upper); });
}

bool Lattice::compare(Element lower_element, Element upper_element) {
  const ElementNode& lower = (*this)[lower_element];
  const ElementNode& upper = (*this)[upper_element];
  auto are_in_order = [&](Element left, Element right) { return is_below(left, right); };
  if (have_same_head(lower, upper))
    return lower.layout <= upper.layout && std::ranges::equal(lower.parts, upper.parts, are_in_order);
  if (lower.kind == Kind::one_of)
    return std::ranges::all_of(lower.parts, [&](Element member) { return is_below(member, upper_element); });
  std::optional<int64_t> number = as_integer(lower_element);
  switch (upper.kind) {
    case Kind::one_of:
      return std::ranges::any_of(upper.parts,
                                 [&](Element member) { return is_below(lower_element, member); });
    case Kind::constant: return number && number == as_integer(upper_element);
    case Kind::conditional:
      return number && (*number == 0 || *number == 1) && upper.parts[1 - *number] == any;
    case Kind::injected:
      if (lower.kind == Kind::arguments) return is_below(built(lower_element), upper_element);
      return lower.kind == Kind::injected && sets_.is_subtype(lower.type(), upper.type()) &&
             is_below(lower.parts.front(), upper.parts.front());
    default: return false;
  }
}

Element Lattice::join(Element left, Element right) {
  if (is_below(right, left)) return left;
  if (is_below(left, right)) return right;
  if (kind(left) == Kind::constant && kind(right) == Kind::constant) return any;
  return remembered(joins_, pair_key(left.index, right.index), [&] { return combine(left, right); });
}

Element Lattice::combine(Element left_element, Element right_element) {
  const ElementNode& left = (*this)[left_element];
  const ElementNode& right = (*this)[right_element];
  if (have_same_head(left, right)) {
    // The types of a tuple's components and of a closure's captures are part of its own type.
    bool has_a_type = left.kind == Kind::closure || is_tuple(left_element);
    if (!has_a_type || widen(left_element) == widen(right_element))
      return join_parts(left_element, right_element);
  }
  if (left.kind == Kind::arguments || right.kind == Kind::arguments) {
    return join(built(left_element), built(right_element));
  }
  if (left.kind == Kind::injected && right.kind == Kind::injected) {
    return injected(sets_.join(left.type(), right.type()));
  }
  if (left.kind == Kind::conditional || right.kind == Kind::conditional) {
    auto [test, other] =
        left.kind == Kind::conditional ? std::pair(left, right_element) : std::pair(right, left_element);
    std::optional<int64_t> truth = as_integer(other);
    if (!truth || (*truth != 0 && *truth != 1)) return any;
    return conditional(test.subject(), *truth == 1 ? any : test.parts[0], *truth == 0 ? any : test.parts[1]);
  }
  return one_of({left_element, right_element});
}

Element Lattice::join_parts(Element left, Element right) {
  Elements parts = (*this)[left].parts;
  for (size_t index = 0; index < parts.size(); ++index)
    parts[index] = join(parts[index], (*this)[right].parts[index]);
  return with_parts((*this)[left].layout > (*this)[right].layout ? left : right, std::move(parts));
}

Element Lattice::one_of(Elements given) {
  Elements members;
  for (Element element : given) {
    element = widen(element);
    for (Element member : kind(element) == Kind::one_of ? (*this)[element].parts : Elements{element}) {
      if (kind(member) != Kind::closure && !is_tuple(member)) return any;
      auto holds_it = [&](Element old) { return is_below(member, old); };
      if (std::ranges::any_of(members, holds_it)) continue;
      auto holds_less = [&](Element old) { return is_below(old, member); };
      members.erase(std::remove_if(members.begin(), members.end(), holds_less), members.end());
      members.push_back(member);
    }
  }
  Element first = members.front();
  if (members.size() == 1) return first;
  auto is_alike = [&](Element member) {
    return is_tuple(first) ? have_same_head((*this)[first], (*this)[member]) : !is_tuple(member);
  };
  if (!std::ranges::all_of(members, is_alike)) return any;
  if (members.size() <= std::min(limits_.union_siblings, limits_.union_length)) {
    std::ranges::sort(members);
    return intern({Kind::one_of, 0, std::move(members)});
  }
  if (!is_tuple(first)) return any;
  for (Element member : members) {
    if (first != any) first = join_parts(first, member);
  }
  return first;
}

Element Lattice::narrow(Element element, Element constraint) {
  if (is_below(element, constraint)) return element;
  if (element == any || constraint == bottom) return constraint;
  if (kind(constraint) == Kind::injected) return within(element, (*this)[constraint].type());
  std::optional<int64_t> number = as_integer(constraint);
  if (!number) return element;
  if (kind(element) == Kind::conditional) return can_be(element, *number != 0) ? element : bottom;
  return as_integer(element) || kind(element) == Kind::partial ? bottom : element;
}

Element Lattice::widen(Element element) {
  if (entries_[element].widened) return entries_[element].widened;
  const ElementNode& node = (*this)[element];
  // A descriptor is a type, not a value.
  bool is_forgotten = node.kind == Kind::conditional ||
                      (node.kind == Kind::constant && !described_type(element)) ||
                      (node.kind == Kind::partial && !is_tuple(element));
  Element widened = is_forgotten ? any : map_parts(element, [&](Element part) { return widen(part); });
  return entries_[element].widened = widened;
}

}  // namespace miser::infer
