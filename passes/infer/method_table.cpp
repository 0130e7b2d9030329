#include "passes/infer/method_table.h"

namespace miser::infer {
namespace {

bool have_same_methods(const Lookup& left, const Lookup& right) {
  return std::equal(left.candidates.begin(), left.candidates.end(), right.candidates.begin(),
                    right.candidates.end(),
                    [](const auto& a, const auto& b) { return a.method == b.method; });
}

}  // namespace

MethodTable::MethodTable(TypeSets& sets, const mir::Generics& generics)
    : sets_(sets), generics_(generics), less_specific_(generics.methods.size()), defined_in_(1) {
  for (MethodId id : generics.methods.ids()) {
    const mir::Method& method = generics.methods[id];
    signatures_.emplace_back(sets, method);
    lifetimes_.add({method.world});
    if (method.world == 0) continue;
    defined_in_.resize(std::max<size_t>(defined_in_.size(), method.world + 1));
    defined_in_[method.world] = id;
  }
  for (const mir::GenericFunction& function : generics.functions) {
    for (size_t count = 0; count < function.methods.size(); ++count) {
      MethodId newer = function.methods[count];
      for (size_t index = 0; index < count; ++index) {
        MethodId older = function.methods[index];

        bool is_within = signature(older).includes(signature(newer));
        bool is_around = signature(newer).includes(signature(older));
        if (is_within && is_around) lifetimes_[older].narrow({0, generics.methods[newer].world - 1});
        if (is_within && !is_around) less_specific_[newer].push_back(older);
        if (is_around && !is_within) less_specific_[older].push_back(newer);
      }
    }
  }
}

bool MethodTable::is_more_specific(MethodId method, MethodId other) const {
  return std::binary_search(less_specific_[method].begin(), less_specific_[method].end(), other);
}

MethodTable::History& MethodTable::history(GenericId generic, TypeSet arguments) {
  auto [place, is_new] = histories_.try_emplace(pair_key(generic.index, arguments.index));
  History& found = place->second;
  if (!is_new) return found;
  for (MethodId method : generics_.functions[generic].methods) {
    Overlap overlap = signature(method).intersect(arguments);
    if (overlap.arguments != TypeSets::never) found.overlaps.emplace_back(method, std::move(overlap));
  }
  found.eras.resize(found.overlaps.size() + 1);
  return found;
}

size_t MethodTable::era_of(const History& history, World world) const {
  auto is_defined = [&](const auto& entry) { return lifetimes_[entry.first].first <= world; };
  return std::partition_point(history.overlaps.begin(), history.overlaps.end(), is_defined) -
         history.overlaps.begin();
}

const Lookup& MethodTable::look_up(GenericId generic, TypeSet arguments, World world) {
  History& found = history(generic, arguments);
  return answer(found, era_of(found, world), generic, arguments);
}

const Lookup& MethodTable::look_up_in_all_worlds(GenericId generic, TypeSet arguments) {
  History& found = history(generic, arguments);
  if (found.timeless != nullptr) return *found.timeless;
  std::vector<Candidate> candidates;
  for (const auto& [method, overlap] : found.overlaps) candidates.push_back({method, overlap});
  candidates = in_order(std::move(candidates));
  find_rivals(candidates);
  for (Candidate& candidate : candidates) candidate.is_ambiguous = false;
  found.timeless = &lookups_.emplace_back(Lookup{generic, arguments, std::move(candidates)});
  return *found.timeless;
}

const Lookup& MethodTable::answer(History& history, size_t era, GenericId generic, TypeSet arguments) {
  if (history.eras[era] != nullptr) return *history.eras[era];
  World world = era == 0 ? 0 : lifetimes_[history.overlaps[era - 1].first].first;
  std::vector<Candidate> living;
  for (size_t index = 0; index < era; ++index) {
    const auto& [method, overlap] = history.overlaps[index];
    if (lifetimes_[method].contains(world))
      living.push_back({method, overlap, signature(method).covers(arguments)});
  }
  std::vector<Candidate> kept;
  for (const Candidate& candidate : living) {
    auto hides_it = [&](const Candidate& other) {
      return is_more_specific(other.method, candidate.method) &&
             signature(other.method).covers(candidate.overlap.arguments);
    };
    if (std::none_of(living.begin(), living.end(), hides_it)) kept.push_back(candidate);
  }
  kept = in_order(std::move(kept));
  find_rivals(kept);
  history.eras[era] = &lookups_.emplace_back(Lookup{generic, arguments, std::move(kept)});
  return lookups_.back();
}

// Specificity is transitive, so a method has more candidates above it than any of those has.
std::vector<Candidate> MethodTable::in_order(std::vector<Candidate> candidates) const {
  std::unordered_map<MethodId, size_t> above;
  for (const Candidate& candidate : candidates) {
    above[candidate.method] = std::count_if(
        candidates.begin(), candidates.end(),
        [&](const Candidate& other) { return is_more_specific(candidate.method, other.method); });
  }
  std::stable_sort(candidates.begin(), candidates.end(), [&](const Candidate& left, const Candidate& right) {
    return above[left.method] > above[right.method];
  });
  return candidates;
}

void MethodTable::find_rivals(std::vector<Candidate>& candidates) const {
  for (uint32_t index = 0; index < candidates.size(); ++index) {
    Candidate& own = candidates[index];
    for (uint32_t other = 0; other < candidates.size(); ++other) {
      MethodId rival = candidates[other].method;
      if (other == index || is_more_specific(own.method, rival) || is_more_specific(rival, own.method))
        continue;
      if (signature(rival).intersect(own.overlap.arguments).arguments == TypeSets::never) continue;
      if (other > index) own.rivals.push_back(other);
      if (signature(rival).covers(own.overlap.arguments)) own.is_ambiguous = true;
    }
  }
}

WorldRange MethodTable::validity(const Lookup& lookup, World world, World latest) {
  History& found = history(lookup.generic, lookup.arguments);
  auto start_of = [&](size_t era) { return era == 0 ? 0 : lifetimes_[found.overlaps[era - 1].first].first; };
  auto agrees = [&](size_t era) {
    return have_same_methods(lookup, answer(found, era, lookup.generic, lookup.arguments));
  };
  size_t first = era_of(found, world);
  size_t last = first;
  size_t latest_era = era_of(found, latest);
  while (start_of(first) > 0 && agrees(first - 1)) --first;
  while (last < latest_era && agrees(last + 1)) ++last;
  return {start_of(first), last == latest_era ? WorldRange::open : start_of(last + 1) - 1};
}

bool MethodTable::changes(GenericId generic, TypeSet arguments, World world) {
  return !have_same_methods(look_up(generic, arguments, world - 1), look_up(generic, arguments, world));
}

}  // namespace miser::infer
