// The methods of every generic function, the worlds in which each lives, and which of them a call may run.
#pragma once

#include <algorithm>
#include <deque>
#include <span>
#include <unordered_map>
#include <vector>

#include "passes/infer/matching.h"

namespace miser::infer {

using mir::GenericId;
using mir::MethodId;
using mir::World;

struct WorldRange {
  static constexpr World open = UINT32_MAX;  // No method so far has ended it.
  World first = 0;
  World last = open;

  bool contains(World world) const { return first <= world && world <= last; }
  void narrow(WorldRange other) { *this = {std::max(first, other.first), std::min(last, other.last)}; }
};

struct Candidate {
  MethodId method;
  Overlap overlap;
  bool covers = false;        // It matches whatever the arguments turn out to be.
  bool is_ambiguous = false;  // Whenever it matches, so does a rival.
  // The later candidates that may match too, and that it is not more specific than.
  std::vector<uint32_t> rivals;
};

// The methods that may be the most specific match. Each comes before all that it is more specific than, so
// a call runs the first that matches, unless one of its rivals matches as well.
struct Lookup {
  GenericId generic;
  TypeSet arguments;
  std::span<const Candidate> candidates;
  // That of an earlier world, if its candidates are the first few of these and no rivals of the others.
  const Lookup* extends = nullptr;

  size_t first_added() const { return extends != nullptr ? extends->candidates.size() : 0; }

  bool must_fail() const { return std::ranges::all_of(candidates, &Candidate::is_ambiguous); }
  bool needs_no_test() const { return candidates.size() == 1 && candidates.front().covers; }
};

class MethodTable {
 public:
  MethodTable(TypeSets& sets, const mir::Generics& generics);

  World last_world() const { return World(defined_in_.size() - 1); }
  MethodId defined_in(World world) const { return defined_in_[world]; }
  const Signature& signature(MethodId method) const { return signatures_[method.index]; }
  WorldRange lifetime(MethodId method) const { return lifetimes_[method]; }
  bool is_more_specific(MethodId method, MethodId other) const;

  const Lookup& look_up(GenericId generic, TypeSet arguments, World world);
  // Every method that may match in some world. A call must test each one's lifetime too.
  const Lookup& look_up_in_all_worlds(GenericId generic, TypeSet arguments);
  // The worlds around this one, up to `latest`, in which the lookup has the same answer.
  WorldRange validity(const Lookup& lookup, World world, World latest);
  // Whether the method that starts this world changes the answer.
  bool changes(GenericId generic, TypeSet arguments, World world);

 private:
  // A lookup can change only in a world whose method intersects its arguments: these worlds cut time into
  // eras, with one answer in each.
  struct History {
    GenericId generic;
    TypeSet arguments;
    std::vector<Candidate> overlaps;  // Oldest first.
    std::vector<const Lookup*> eras;  // Entry n sees the first n of them.
    const Lookup* timeless = nullptr;
    size_t latest_era = 0;                      // Of those that have an answer.
    std::vector<Candidate>* growing = nullptr;  // What its candidates lie in.
  };
  // Most methods are told apart by their first argument, so they need not be compared in pairs.
  struct Index {
    std::unordered_map<TypeSet, std::vector<MethodId>> by_first;  // Where that has a concrete type.
    std::vector<MethodId> others;
  };

  std::vector<MethodId> may_match(GenericId generic, TypeSet arguments) const;  // Oldest first.
  History& history(GenericId generic, TypeSet arguments);
  size_t era_of(const History& history, World world) const;
  World start_of(const History& history, size_t era) const;
  const Lookup& answer(History& history, size_t era);
  bool only_adds_candidate(const History& history) const;
  std::vector<Candidate> ranked(GenericId generic, std::vector<Candidate> candidates) const;

  TypeSets& sets_;
  const mir::Generics& generics_;
  std::deque<Signature> signatures_;
  Table<MethodId, WorldRange> lifetimes_;
  Table<MethodId, std::vector<MethodId>> less_specific_;  // Sorted.
  std::vector<MethodId> defined_in_;
  Table<GenericId, Index> indexes_;
  std::unordered_map<uint64_t, History> histories_;
  std::deque<Lookup> lookups_;
  std::deque<std::vector<Candidate>> candidate_arrays_;  // None grows past its capacity.
};

}  // namespace miser::infer
