#include "passes/infer/method_table.h"

#include <map>

namespace miser::infer {
namespace {

bool have_same_methods(const Lookup& left, const Lookup& right) {
  return &left == &right ||
         std::ranges::equal(left.candidates, right.candidates, {}, &Candidate::method, &Candidate::method);
}

// None unless there is sure to be a first argument, of one type.
TypeSet concrete_first(TypeSet arguments, const TypeSets& sets) {
  const TypeNode& list = sets[arguments];
  bool is_known = list.kind == SetKind::tuple && !list.parts.empty() && sets.is_concrete(list.parts.front());
  return is_known ? list.parts.front() : TypeSet();
}

}  // namespace

MethodTable::MethodTable(TypeSets& sets, const mir::Generics& generics)
    : sets_(sets),
      generics_(generics),
      less_specific_(generics.methods.size()),
      defined_in_(1),
      indexes_(generics.functions.size()) {
  for (MethodId id : generics.methods.ids()) {
    const mir::Method& method = generics.methods[id];
    signatures_.emplace_back(sets, method);
    lifetimes_.add({method.world});
    if (method.world == 0) continue;
    defined_in_.resize(std::max<size_t>(defined_in_.size(), method.world + 1));
    defined_in_[method.world] = id;
  }
  for (GenericId generic : generics.functions.ids()) {
    Index& index = indexes_[generic];
    for (MethodId method : generics.functions[generic].methods) {
      TypeSet first = concrete_first(signature(method).bound(), sets);
      (first ? index.by_first[first] : index.others).push_back(method);
    }
    for (MethodId newer : generics.functions[generic].methods) {
      for (MethodId older : may_match(generic, signature(newer).bound())) {
        if (older == newer) break;
        bool is_within = signature(older).includes(signature(newer));
        bool is_around = signature(newer).includes(signature(older));
        if (is_within && is_around) lifetimes_[older].narrow({0, generics.methods[newer].world - 1});
        if (is_within && !is_around) less_specific_[newer].push_back(older);
        if (is_around && !is_within) less_specific_[older].push_back(newer);
      }
    }
  }
}

std::vector<MethodId> MethodTable::may_match(GenericId generic, TypeSet arguments) const {
  TypeSet first = concrete_first(arguments, sets_);
  if (!first) return generics_.functions[generic].methods;
  const Index& index = indexes_[generic];
  auto own = index.by_first.find(first);
  if (own == index.by_first.end()) return index.others;
  std::vector<MethodId> methods;
  std::ranges::merge(own->second, index.others, std::back_inserter(methods));
  return methods;
}

bool MethodTable::is_more_specific(MethodId method, MethodId other) const {
  return std::ranges::binary_search(less_specific_[method], other);
}

MethodTable::History& MethodTable::history(GenericId generic, TypeSet arguments) {
  auto [place, is_new] =
      histories_.try_emplace(pair_key(generic.index, arguments.index), History{generic, arguments});
  History& found = place->second;
  if (!is_new) return found;
  for (MethodId method : may_match(generic, arguments)) {
    Overlap overlap = signature(method).intersect(arguments);
    if (overlap.arguments != TypeSets::never) found.overlaps.push_back({method, std::move(overlap)});
  }
  found.eras.resize(found.overlaps.size() + 1);
  return found;
}

size_t MethodTable::era_of(const History& history, World world) const {
  auto is_defined = [&](const Candidate& one) { return lifetimes_[one.method].first <= world; };
  return std::ranges::partition_point(history.overlaps, is_defined) - history.overlaps.begin();
}

World MethodTable::start_of(const History& history, size_t era) const {
  return era == 0 ? 0 : lifetimes_[history.overlaps[era - 1].method].first;
}

const Lookup& MethodTable::look_up(GenericId generic, TypeSet arguments, World world) {
  History& found = history(generic, arguments);
  return answer(found, era_of(found, world));
}

const Lookup& MethodTable::look_up_in_all_worlds(GenericId generic, TypeSet arguments) {
  History& found = history(generic, arguments);
  if (found.timeless != nullptr) return *found.timeless;
  std::vector<Candidate>& all = candidate_arrays_.emplace_back(ranked(generic, found.overlaps));
  for (Candidate& candidate : all) candidate.is_ambiguous = false;
  return *(found.timeless = &lookups_.emplace_back(Lookup{generic, arguments, all}));
}

// Whether the next era's method overlaps no earlier one, and there is room for it after the latest ones.
bool MethodTable::only_adds_candidate(const History& history) const {
  if (history.growing == nullptr || history.growing->size() == history.growing->capacity()) return false;
  MethodId added = history.overlaps[history.latest_era].method;
  TypeSet bound = signature(added).bound();
  return std::ranges::none_of(may_match(history.generic, bound), [&](MethodId other) {
    return other < added && sets_.intersect(signature(other).bound(), bound) != TypeSets::never;
  });
}

const Lookup& MethodTable::answer(History& history, size_t era) {
  GenericId generic = history.generic;
  TypeSet arguments = history.arguments;
  auto candidate = [&](size_t index) {
    const Candidate& one = history.overlaps[index];
    return Candidate{one.method, one.overlap, signature(one.method).covers(arguments)};
  };
  const Lookup* latest = history.eras[history.latest_era];
  while (history.latest_era < era && only_adds_candidate(history)) {
    history.growing->push_back(candidate(history.latest_era++));
    history.eras[history.latest_era] =
        &lookups_.emplace_back(Lookup{generic, arguments, *history.growing, latest});
  }
  if (history.eras[era] != nullptr) return *history.eras[era];

  std::map<MethodId, Candidate> living;
  for (size_t index = 0; index < era; ++index) {
    if (MethodId method = history.overlaps[index].method; lifetime(method).contains(start_of(history, era)))
      living.emplace(method, candidate(index));
  }
  std::vector<Candidate> kept;
  for (const auto& [method, own] : living) {
    auto hides_it = [&, &own = own](MethodId other) {
      return living.contains(other) && is_more_specific(other, own.method) &&
             signature(other).covers(own.overlap.arguments);
    };
    if (std::ranges::none_of(may_match(generic, own.overlap.arguments), hides_it)) kept.push_back(own);
  }
  std::vector<Candidate>& candidates = candidate_arrays_.emplace_back(ranked(generic, std::move(kept)));
  if (era >= history.latest_era) {
    candidates.reserve(2 * candidates.size());
    history.growing = &candidates;
    history.latest_era = era;
  }
  return *(history.eras[era] = &lookups_.emplace_back(Lookup{generic, arguments, candidates}));
}

// Puts them in order, and finds their rivals. Specificity is transitive, so a method has more candidates
// above it than any of those has.
std::vector<Candidate> MethodTable::ranked(GenericId generic, std::vector<Candidate> candidates) const {
  std::unordered_map<MethodId, size_t> above;
  for (const Candidate& candidate : candidates) above[candidate.method] = 0;
  auto is_candidate = [&](MethodId method) { return above.contains(method); };
  for (auto& [method, count] : above) count = std::ranges::count_if(less_specific_[method], is_candidate);
  std::ranges::stable_sort(candidates, std::greater(),
                           [&](const Candidate& one) { return above[one.method]; });

  std::unordered_map<MethodId, uint32_t> places;
  for (const Candidate& candidate : candidates) places.emplace(candidate.method, places.size());
  for (Candidate& own : candidates) {
    for (MethodId rival : may_match(generic, own.overlap.arguments)) {
      if (rival == own.method || !places.contains(rival) || is_more_specific(own.method, rival) ||
          is_more_specific(rival, own.method) ||
          signature(rival).intersect(own.overlap.arguments).arguments == TypeSets::never)
        continue;
      if (places[rival] > places[own.method]) own.rivals.push_back(places[rival]);
      if (signature(rival).covers(own.overlap.arguments)) own.is_ambiguous = true;
    }
    std::ranges::sort(own.rivals);
  }
  return candidates;
}

WorldRange MethodTable::validity(const Lookup& lookup, World world, World latest) {
  History& found = history(lookup.generic, lookup.arguments);
  auto agrees = [&](size_t era) { return have_same_methods(lookup, answer(found, era)); };
  size_t first = era_of(found, world);
  size_t last = first;
  size_t latest_era = era_of(found, latest);
  while (start_of(found, first) > 0 && agrees(first - 1)) --first;
  while (last < latest_era && agrees(last + 1)) ++last;
  return {start_of(found, first), last == latest_era ? WorldRange::open : start_of(found, last + 1) - 1};
}

bool MethodTable::changes(GenericId generic, TypeSet arguments, World world) {
  return !have_same_methods(look_up(generic, arguments, world - 1), look_up(generic, arguments, world));
}

}  // namespace miser::infer
