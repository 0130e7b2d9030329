// What inference finds for one function at one signature.
#pragma once

#include "passes/infer/frames/outline.h"
#include "passes/infer/lattice.h"
#include "passes/infer/method_table.h"

namespace miser::infer {

class Frame;
using InstanceId = Id<struct InstanceTag>;
using Targets = absl::InlinedVector<InstanceId, 4>;
inline constexpr size_t nowhere = SIZE_MAX;  // As a position: on the stack of frames, or among arguments.

// One combination of the unions at a call of a known function or closure.
struct Alternative {
  Element callee;  // A closure. None at a direct call.
  Elements arguments;
  InstanceId target;
};

// A call of a closure may be several calls in a row, each taking some of the arguments.
struct Stage {
  enum class Kind : uint8_t { call, partial_application, unknown };
  Kind kind = Kind::call;
  uint32_t argument_count = 0;
  std::vector<Alternative> alternatives;
  Element result;
  Element callee;  // Of a partial application that the instance carries out itself.
};

// The instances that a dynamic call may run. Equal lists are shared, and each has only the candidates that
// its lookup adds, so many calls of many methods take linear space.
struct TargetList {
  const Lookup* lookup;
  const TargetList* earlier;      // For the lookup that it extends.
  std::vector<InstanceId> added;  // None for a candidate that is always ambiguous.
  auto operator<=>(const TargetList&) const = default;
};
// For a walk that meets a list again and again: whether it still wants this one, and so those before it.
using ListFilter = std::function<bool(const TargetList*)>;

// One combination of the unions at a generic call.
struct Combination {
  const Lookup* lookup = nullptr;
  Targets targets;                     // For each candidate. None for one that is always ambiguous.
  const TargetList* shared = nullptr;  // A dynamic call has this instead.

  Targets all_targets(const ListFilter& is_wanted = {}) const {
    Targets all(targets.rbegin(), targets.rend());
    for (const TargetList* list = shared; list != nullptr && (!is_wanted || is_wanted(list));
         list = list->earlier)
      all.insert(all.end(), list->added.rbegin(), list->added.rend());
    std::ranges::reverse(all);
    return all;
  }
};

// One choice of a member for each union that a generic call splats.
struct Spread {
  TypeList operands;
  std::vector<Combination> combinations;
};

enum class Dispatch : uint8_t { static_, split, dynamic };

// A call, or an operation whose code depends on what is known of its operands.
struct Site {
  Elements operands;  // As narrowed here.
  Element result;
  std::vector<Stage> stages;
  std::vector<Spread> spreads;
  Dispatch dispatch = Dispatch::static_;
  bool has_effect = false;    // If not, it is sure to return, and does nothing else.
  bool is_evaluated = false;  // Its result was made afresh by running a [@pure] function.
  Limit limit = nullptr;      // What kept it from being inferred more exactly.
  std::vector<Site> steps;    // Of a splat whose length is known: each call of Generic.iterate.

  Targets targets(const ListFilter& is_wanted = {}) const {
    Targets all;
    for (const Stage& stage : stages) {
      for (const Alternative& alternative : stage.alternatives) all.push_back(alternative.target);
    }
    for (const Spread& spread : spreads) {
      for (const Combination& combination : spread.combinations)
        std::ranges::remove_copy(combination.all_targets(is_wanted), std::back_inserter(all), InstanceId());
    }
    for (const Site& step : steps) extend(all, step.targets(is_wanted));
    return all;
  }
};

// What an instance is made for.
struct InstanceKey {
  FunctionId function;
  Elements signature;        // An element for each parameter.
  bool is_constant = false;  // These are a caller's very arguments, and only the result matters.

  bool operator==(const InstanceKey&) const = default;
  uint64_t hash() const { return mix_all(pair_key(function.index, is_constant), signature); }
};

struct Instance : InstanceKey {
  Outline* outline = nullptr;
  Element result = Lattice::bottom;

  Table<ValueId, Element> elements;
  // How many of each block's instructions control may get past. The one after those yields Bottom.
  Table<BlockId, uint32_t> progress;
  Table<BlockId, bool> is_live;
  std::vector<bool> live_edges;  // By the outline's numbers.
  std::map<Place, Site> sites;

  Frame* frame = nullptr;  // Until its cycle is finished.
  size_t owes = nowhere;   // While it is private: see Standing::owes.
  WorldRange worlds;
  std::vector<InstanceId> callers;  // Backedges: what a change here makes stale.
  bool looks_up_methods = false;    // Itself, or through a callee.
  bool is_top_level = false;        // It runs through several worlds, once.

  Limit limit = nullptr;       // What made its signature wider than a caller's arguments.
  Limit starved_by = nullptr;  // See budget.h.
  bool is_recursive = false;
  bool has_effect = false;
  // Neither it nor anything it calls knows anything about a `dyn`, so the function's own code will do.
  bool is_plain = false;

  const mir::Function& code() const { return outline->function; }
  const mir::Instr& at(Place place) const { return code().blocks[place.block].instrs[place.index]; }
  bool is_edge_live(BlockId from, size_t edge) const { return live_edges[outline->first_edge[from] + edge]; }
  const Site* site(Place place) const {
    auto found = sites.find(place);
    return found == sites.end() ? nullptr : &found->second;
  }
  bool is_dynamic_call(Place place) const {
    return site(place) && site(place)->dispatch == Dispatch::dynamic;
  }
  // Of each instruction that control may reach, in the outline's order.
  std::vector<Place> live_places() const {
    std::vector<Place> places;
    for (BlockId block : outline->cfg.order) {
      if (!is_live[block]) continue;
      size_t count = std::min<size_t>(progress[block] + 1, code().blocks[block].instrs.size());
      for (uint32_t index = 0; index < count; ++index) places.push_back({block, index});
    }
    return places;
  }
};

}  // namespace miser::infer
