// Joins two environments into one that covers both:
//
//     join(L, R) = reduce(collapse(pair(reduce L, reduce R)))
//
// The method and the names are those of Aeneas. Entries that are the same on both sides are *fixed*, and are
// left alone. The others are *fresh*: they are merged into a few abstractions, which keeps every
// dependency of a loan on a borrow, and may add some.
//
//     merge.cpp    merge, reduce and collapse          pair.cpp    pair
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "passes/borrow/environment.h"
#include "passes/borrow/settings.h"
#include "passes/borrow/trace.h"

namespace miser::borrow {

// What has been done at one merge point.
struct Log {
  uint32_t joins = 0;
  uint32_t merges = 0;
  std::vector<TracedStep> trace;
};

// Merges `second` into `first`. A loan in the first cancels its borrow in the second, if their markers are
// equal, so callers put the lender first. Then `|x|` and `¦x¦` fuse into `x`.
Items merge(Items first, Items second);

// Stand-ins for merge(), and for the merging in Joiner::reduce. labs/4-merge supplies them.
struct MergeRules {
  Items (*merge)(Items first, Items second);
  void (*reduce)(std::vector<Entry>& entries, BlockId block);
};

class Joiner {
 public:
  // What it makes belongs to `block`.
  Joiner(const llbc::Function& function, const Settings& settings, Names& names, BlockId block, Log& log)
      : function_(function), settings_(settings), names_(names), block_(block), log_(log) {}

  // Both sides are tidy. Only an entry that `may_be_fixed` can be.
  Environment join(Environment left, Environment right,
                   const std::function<bool(const Entry&)>& may_be_fixed);

  // Turns the fresh anonymous values into abstractions, and merges each with the fresh ones that it lends to.
  void reduce(Environment& environment);

  // Merges each entry that has just one loan with its borrower. That loses nothing, and it keeps a long run
  // of reborrows from making every later step slow.
  void shorten_chains(Environment& environment);

  // ---- The trace. These do nothing unless it is wanted: see trace.cpp. ----

  void name_sides(Side left, Side right) { sides_ = {left, right}; }
  // The next steps are on this side. The first is compared with `before`.
  void turn_to(Marker side, const Environment& before);
  // A step that leaves this environment. Its `text` is that too, unless another is given.
  void trace(std::string_view label, const Environment& environment, std::string text = "");

 private:
  class Merges;

  bool convert(Environment& environment);
  void collapse(Environment& environment);
  Environment pair(const Environment& left, const Environment& right);

  const llbc::Function& function_;
  const Settings& settings_;
  Names& names_;
  BlockId block_;
  Log& log_;

  std::pair<Side, Side> sides_;
  Marker side_ = Marker::none;
  std::set<std::string> shown_;  // The holders of the last step.
};

// A loan cannot be joined with a ⊥, so pair() needs those ended first. Ends one, and says if there was any.
bool end_a_loan_that_meets_bottom(Environment& left, Environment& right);

}  // namespace miser::borrow
