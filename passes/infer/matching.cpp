#include "passes/infer/matching.h"

#include <algorithm>

namespace miser::infer {
namespace {

using mir::TypeId;
using StaticKind = mir::Type::Kind;

constexpr size_t most_pieces = 256;

}  // namespace

Signature::Signature(TypeSets& sets, const mir::Method& method)
    : sets_(sets), types_(sets.static_types()), method_(method) {
  Substitution fresh;
  for (TypeId variable : method.static_parameters) {
    uses_[variable] = {};
    fresh[variable] = types_.named(types_.declarations.add({"_"}));
  }
  for (TypeId parameter : method.parameters) count_uses(parameter, false);
  bound_ = arguments_with({});
  sample_ = arguments_with(fresh);
}

TypeSet Signature::arguments_with(const Substitution& bindings) const {
  TypeList items;
  for (TypeId parameter : method_.parameters)
    items.push_back(sets_.of(substitute(types_, parameter, bindings)));
  if (!method_.has_vararg) return sets_.tuple(std::move(items));
  return sets_.tuple({items.begin(), items.end() - 1}, items.back());
}

void Signature::count_uses(TypeId id, bool is_under_constructor) {
  if (types_.is_closed(id)) return;
  const mir::Type& type = types_[id];
  if (type.kind == StaticKind::variable)
    uses_[id] = {uses_[id].count + 1, uses_[id].is_under_constructor || is_under_constructor};
  for (TypeId part : type.arguments) count_uses(part, is_under_constructor || type.kind != StaticKind::tuple);
}

// ---- Evidence. The arguments already lie within the bound, and false means that they cannot match. ----

bool Signature::gather(const std::vector<TypeId>& patterns, TypeSet arguments, Evidence& evidence) const {
  for (size_t position = 0; position < patterns.size(); ++position) {
    TypeSet argument = sets_.component(arguments, position);
    if (types_.is_closed(patterns[position])) continue;
    const mir::Type& pattern = types_[patterns[position]];
    if (pattern.kind == StaticKind::variable) {
      evidence.bare[patterns[position]].push_back(argument);
    } else if (pattern.kind == StaticKind::tuple) {
      if (!gather(pattern.arguments, argument, evidence)) return false;
    } else if (sets_.is_concrete(argument)) {
      if (!unify(patterns[position], sets_.only_member(argument), evidence.fixed)) return false;
    } else {
      // Every `_ array` matches `'a array`, as long as nothing else depends on 'a.
      for (TypeId part : pattern.arguments)
        evidence.is_certain &= uses_.contains(part) && uses_.at(part).count == 1;
    }
  }
  return true;
}

bool Signature::unify(TypeId pattern_id, TypeId id, Substitution& fixed) const {
  if (types_.is_closed(pattern_id)) return pattern_id == id;
  const mir::Type& pattern = types_[pattern_id];
  if (pattern.kind == StaticKind::variable) return fixed.emplace(pattern_id, id).first->second == id;
  auto unifies = [&](TypeId left, TypeId right) { return unify(left, right, fixed); };
  return pattern.kind == types_[id].kind && pattern.index == types_[id].index &&
         std::ranges::equal(pattern.arguments, types_[id].arguments, unifies);
}

// ---- Intersection ----

Overlap Signature::intersect(TypeSet arguments) const {
  TypeSet within = sets_.intersect(arguments, bound_);
  if (uses_.empty() || within == TypeSets::never) return {within};
  std::optional<TypeList> pieces = sets_.distribute(within, most_pieces);
  if (!pieces) return {within};

  TypeList kept;
  Substitution agreed;
  for (TypeSet piece : *pieces) {
    Overlap overlap = intersect_piece(piece);
    if (overlap.arguments == TypeSets::never) continue;
    if (kept.empty()) agreed = overlap.bindings;
    std::erase_if(agreed, [&](auto binding) { return overlap.bindings[binding.first] != binding.second; });
    kept.push_back(overlap.arguments);
  }
  return {sets_.intersect(within, sets_.merge_by_position(kept)), agreed};
}

Overlap Signature::intersect_piece(TypeSet arguments) const {
  Evidence evidence;
  if (!gather(method_.parameters, arguments, evidence)) return {};
  Constraints constraints;
  for (auto [variable, use] : uses_) {
    TypeSet& constraint = constraints[variable] =
        evidence.fixed.contains(variable) ? sets_.of(evidence.fixed[variable]) : TypeSets::any;
    if (use.is_under_constructor) continue;
    for (TypeSet argument : evidence.bare[variable]) constraint = sets_.intersect(constraint, argument);
    if (sets_.is_concrete(constraint)) evidence.fixed[variable] = sets_.only_member(constraint);
  }
  TypeList items = sets_[arguments].parts;
  for (size_t position = 0; position < std::min(items.size(), method_.parameters.size()); ++position) {
    items[position] = constrain(method_.parameters[position], items[position], constraints);
  }
  return {sets_.tuple(std::move(items), sets_[arguments].tail), evidence.fixed};
}

TypeSet Signature::constrain(TypeId id, TypeSet argument, const Constraints& constraints) const {
  const mir::Type& pattern = types_[id];
  if (pattern.kind == StaticKind::variable) return sets_.intersect(argument, constraints.at(id));
  if (pattern.kind != StaticKind::tuple || types_.is_closed(id)) return argument;
  TypeList items;
  for (TypeId part : pattern.arguments) {
    items.push_back(constrain(part, sets_.component(argument, items.size()), constraints));
  }
  return sets_.tuple(std::move(items));
}

// ---- Inclusion ----

bool Signature::covers(TypeSet arguments) const {
  if (!sets_.is_subtype(arguments, bound_)) return false;
  if (uses_.empty()) return true;
  TypeList pieces = sets_.distribute(arguments, most_pieces).value_or(sets_.members(arguments));
  return std::ranges::all_of(pieces, [&](TypeSet piece) { return covers_piece(piece); });
}

bool Signature::covers_piece(TypeSet arguments) const {
  Evidence evidence;
  if (!gather(method_.parameters, arguments, evidence) || !evidence.is_certain) return false;
  for (const auto& [variable, bare] : evidence.bare) {
    TypeId fixed = evidence.fixed[variable];
    for (TypeSet argument : bare) {
      bool fits = fixed
                      ? sets_.is_subtype(argument, sets_.of(fixed))
                      : uses_.at(variable).count == 1 || (sets_.is_concrete(argument) && argument == bare[0]);
      if (!fits) return false;
    }
  }
  return true;
}

}  // namespace miser::infer
