#include "passes/infer/matching.h"

#include <algorithm>

namespace miser::infer {
namespace {

using mir::TypeId;
using StaticKind = mir::Type::Kind;

constexpr size_t most_pieces = 256;

}  // namespace

TypeId instantiate(mir::Types& types, TypeId type, const std::vector<TypeId>& variables,
                   const Bindings& bindings) {
  if (types.is_closed(type)) return type;
  std::vector<TypeId> by = variables;
  for (size_t index = 0; index < by.size(); ++index) {
    if (bindings[index]) by[index] = bindings[index];
  }
  return types.substitute(type, variables, by);
}

Signature::Signature(TypeSets& sets, const mir::Method& method)
    : sets_(sets), types_(sets.static_types()), method_(method), uses_(method.static_parameters.size()) {
  Bindings fresh;
  while (fresh.size() < uses_.size()) fresh.push_back(types_.named(types_.declarations.add({"_"})));
  std::vector<TypeId> sample;
  for (TypeId parameter : method.parameters) {
    count_uses(parameter, false);
    sample.push_back(instantiate(types_, parameter, method.static_parameters, fresh));
  }
  bound_ = arguments_of(method.parameters);
  sample_ = arguments_of(sample);
}

TypeSet Signature::arguments_of(const std::vector<TypeId>& parameters) const {
  TypeList items;
  for (TypeId parameter : parameters) items.push_back(sets_.of(parameter));
  TypeSet tail;
  if (method_.has_vararg) {
    tail = items.back();
    items.pop_back();
  }
  return sets_.tuple(std::move(items), tail);
}

size_t Signature::position_of(TypeId variable) const {
  const std::vector<TypeId>& all = method_.static_parameters;
  return std::find(all.begin(), all.end(), variable) - all.begin();
}

void Signature::count_uses(TypeId id, bool is_under_constructor) {
  if (types_.is_closed(id)) return;
  const mir::Type& type = types_[id];
  if (type.kind == StaticKind::variable) {
    Use& use = uses_.at(position_of(id));
    use = {use.count + 1, use.is_under_constructor || is_under_constructor};
  }
  for (TypeId part : type.arguments) count_uses(part, is_under_constructor || type.kind != StaticKind::tuple);
}

// ---- Evidence. The arguments already lie within the bound, and false means that they cannot match. ----

bool Signature::gather(TypeSet arguments, Evidence& evidence) const {
  evidence = {Bindings(uses_.size()), std::vector<TypeList>(uses_.size())};
  for (size_t position = 0; position < method_.parameters.size(); ++position) {
    if (!gather(method_.parameters[position], sets_.component(arguments, position), evidence)) return false;
  }
  return true;
}

bool Signature::gather(TypeId id, TypeSet argument, Evidence& evidence) const {
  if (types_.is_closed(id)) return true;
  const mir::Type& pattern = types_[id];
  if (pattern.kind == StaticKind::variable) {
    evidence.bare[position_of(id)].push_back(argument);
  } else if (pattern.kind == StaticKind::tuple) {
    for (size_t position = 0; position < pattern.arguments.size(); ++position) {
      if (!gather(pattern.arguments[position], sets_.component(argument, position), evidence)) return false;
    }
  } else if (sets_.is_concrete(argument)) {
    return unify(id, sets_.only_member(argument), evidence.fixed);
  } else {
    // Every `_ array` matches `'a array`, as long as nothing else depends on 'a.
    for (TypeId part : pattern.arguments) {
      bool is_free = types_[part].kind == StaticKind::variable && uses_[position_of(part)].count == 1;
      evidence.is_certain = evidence.is_certain && is_free;
    }
  }
  return true;
}

bool Signature::unify(TypeId pattern_id, TypeId id, Bindings& fixed) const {
  if (types_.is_closed(pattern_id)) return pattern_id == id;
  const mir::Type& pattern = types_[pattern_id];
  if (pattern.kind == StaticKind::variable) {
    TypeId& binding = fixed[position_of(pattern_id)];
    if (!binding) binding = id;
    return binding == id;
  }
  const mir::Type& type = types_[id];
  return pattern.kind == type.kind && pattern.index == type.index &&
         std::equal(pattern.arguments.begin(), pattern.arguments.end(), type.arguments.begin(),
                    type.arguments.end(),
                    [&](TypeId left, TypeId right) { return unify(left, right, fixed); });
}

// ---- Intersection ----

Overlap Signature::intersect(TypeSet arguments) const {
  TypeSet within = sets_.intersect(arguments, bound_);
  if (uses_.empty() || within == TypeSets::never) return {within};
  std::optional<TypeList> pieces = sets_.distribute(within, most_pieces);
  if (!pieces) return {within, Bindings(uses_.size())};

  TypeList kept;
  Bindings agreed;
  for (TypeSet piece : *pieces) {
    Overlap overlap = intersect_piece(piece);
    if (overlap.arguments == TypeSets::never) continue;
    if (kept.empty()) agreed = overlap.bindings;
    for (size_t index = 0; index < agreed.size(); ++index) {
      if (agreed[index] != overlap.bindings[index]) agreed[index] = {};
    }
    kept.push_back(overlap.arguments);
  }
  return {sets_.intersect(within, sets_.merge_by_position(kept)), agreed};
}

Overlap Signature::intersect_piece(TypeSet arguments) const {
  Evidence evidence;
  if (!gather(arguments, evidence)) return {};
  TypeList constraints(uses_.size(), TypeSets::any);
  for (size_t index = 0; index < uses_.size(); ++index) {
    if (evidence.fixed[index]) constraints[index] = sets_.of(evidence.fixed[index]);
    if (uses_[index].is_under_constructor) continue;
    for (TypeSet argument : evidence.bare[index]) {
      constraints[index] = sets_.intersect(constraints[index], argument);
    }
    if (sets_.is_concrete(constraints[index])) evidence.fixed[index] = sets_.only_member(constraints[index]);
  }
  TypeList items = sets_[arguments].parts;
  for (size_t position = 0; position < std::min(items.size(), method_.parameters.size()); ++position) {
    items[position] = constrain(method_.parameters[position], items[position], constraints);
  }
  return {sets_.tuple(std::move(items), sets_[arguments].tail), evidence.fixed};
}

TypeSet Signature::constrain(TypeId id, TypeSet argument, const TypeList& constraints) const {
  const mir::Type& pattern = types_[id];
  if (pattern.kind == StaticKind::variable) return sets_.intersect(argument, constraints[position_of(id)]);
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
  return std::all_of(pieces.begin(), pieces.end(), [&](TypeSet piece) { return covers_piece(piece); });
}

bool Signature::covers_piece(TypeSet arguments) const {
  Evidence evidence;
  if (!gather(arguments, evidence) || !evidence.is_certain) return false;
  for (size_t index = 0; index < uses_.size(); ++index) {
    for (TypeSet argument : evidence.bare[index]) {
      bool fits = evidence.fixed[index]
                      ? sets_.is_subtype(argument, sets_.of(evidence.fixed[index]))
                      : uses_[index].count == 1 ||
                            (sets_.is_concrete(argument) && argument == evidence.bare[index].front());
      if (!fits) return false;
    }
  }
  return true;
}

}  // namespace miser::infer
