// Merging abstractions: merge itself, and reduce and collapse, which choose what to merge.
//
// The order follows the Aeneas commit "Change the order in which we merge abstractions": visit the
// abstractions in order, follow their *loans*, and merge each borrower into its lender.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "passes/borrow/joiner.h"
#include "passes/borrow/print.h"

namespace miser::borrow {
namespace {

Marker opposite(Marker side) { return side == Marker::left ? Marker::right : Marker::left; }

bool has_one_loan(const Items& items) {
  auto first = std::ranges::find_if(items, [](Item item) { return item.is_loan; });
  return first != items.end() && first->is_mutable && std::next(first) == items.end();
}

}  // namespace

Items merge(Items first, Items second) {
  // A shared loan stays, for its other borrows.
  std::erase_if(
      first, [&](Item item) { return item.is_loan && second.erase(item.counterpart()) && item.is_mutable; });
  first.merge(second);
  Items fused;
  for (Item item : first) {
    bool is_on_both_sides =
        first.contains(item.marked(opposite(item.marker))) || first.contains(item.marked(Marker::none));
    fused.insert(is_on_both_sides ? item.marked(Marker::none) : item);
  }
  return fused;
}

// A round of merges. The fresh abstractions are indexed once, and a union-find says what each has become.
class Joiner::Merges {
 public:
  Merges(Joiner& joiner, Environment& environment)
      : joiner_(joiner), environment_(environment), entries_(environment.entries) {
    for (size_t index = 0; index < entries_.size(); ++index) {
      merged_into_.push_back(index);
      indexed_.push_back(entries_[index].is_fixed ? Items{} : entries_[index].items);
      for (Item item : indexed_.back()) holders_[item].push_back(index);
    }
  }

  // Merges each lender with the abstractions that borrow from it, by the items that `is_wanted`.
  void along_loans(const std::function<bool(Item, const Items& lender)>& is_wanted) {
    bool follows_loans = joiner_.settings_.merge_order == MergeOrder::first;
    for (size_t index = 0; index < indexed_.size(); ++index) {
      for (Item item : indexed_[index]) {
        if (item.is_loan != follows_loans) continue;
        for (size_t other : holders_[item.counterpart()]) {
          auto [lender, borrower] = follows_loans ? std::pair(index, other) : std::pair(other, index);
          if (is_wanted(item, indexed_[lender])) unite(lender, borrower, item.loan);
        }
      }
    }
    entries_ = unmerged(std::move(entries_));
  }

  // Merges the abstraction that has `|x|` with the one that has `¦x¦`.
  void across_markers() {
    is_fusing_ = true;
    for (size_t index = 0; index < indexed_.size(); ++index) {
      for (Item item : indexed_[index]) {
        if (item.marker == Marker::none || !(item.is_loan || item.is_mutable)) continue;
        for (size_t other : holders_[item.marked(opposite(item.marker))]) unite(index, other, item.loan);
      }
    }
    entries_ = unmerged(std::move(entries_));
  }

 private:
  size_t find(size_t index) {
    while (merged_into_[index] != index) index = merged_into_[index] = merged_into_[merged_into_[index]];
    return index;
  }

  void unite(size_t first, size_t second, LoanId by) {
    size_t kept = find(first), removed = find(second);
    if (kept == removed) return;
    const MergeRules* rules = joiner_.settings_.merge_rules;
    Items items =
        (rules ? rules->merge : merge)(std::move(entries_[kept].items), std::move(entries_[removed].items));
    if (joiner_.settings_.merge_order == MergeOrder::second) std::swap(kept, removed);
    merged_into_[removed] = kept;
    Entry& result = entries_[kept];
    result.items = std::move(items);
    result.block = joiner_.block_;
    ++joiner_.log_.merges;
    if (joiner_.settings_.traces) trace_merge(entries_[removed], result, by);
  }

  void trace_merge(const Entry& removed, const Entry& result, LoanId by) {
    joiner_.trace("merge", {environment_.variables, unmerged(entries_)},
                  fmt::format("A{} into A{} by l{}: {}", removed.id, result.id, by.index, to_string(result)));
    StepId taken = joiner_.names_.loans[by];
    joiner_.log_.trace.back().merge = {removed.id, result.id, by, is_fusing_,
                                       taken ? joiner_.function_.steps[taken].written : Span()};
  }

  std::vector<Entry> unmerged(std::vector<Entry> all) const {
    std::vector<Entry> kept;
    for (size_t index = 0; index < all.size(); ++index) {
      if (merged_into_[index] == index) kept.push_back(std::move(all[index]));
    }
    return kept;
  }

  Joiner& joiner_;
  const Environment& environment_;
  std::vector<Entry>& entries_;
  std::vector<size_t> merged_into_;
  std::vector<Items> indexed_;
  std::map<Item, std::vector<size_t>> holders_;
  bool is_fusing_ = false;
};

// Says whether there was anything to convert.
bool Joiner::convert(Environment& environment) {
  uint32_t before = names_.abstractions;
  for (Entry& entry : environment.entries) {
    if (!entry.is_fixed && !entry.is_abstraction) entry = names_.abstraction(entry.all_items(), block_);
  }
  return names_.abstractions > before;
}

void Joiner::reduce(Environment& environment) {
  if (std::ranges::all_of(environment.entries, &Entry::is_fixed)) return;
  if (convert(environment)) trace("convert", environment);
  uint32_t before = log_.merges;
  if (settings_.merge_rules) {
    size_t count = environment.entries.size();
    settings_.merge_rules->reduce(environment.entries, block_);
    log_.merges += count - environment.entries.size();
  } else {
    Merges(*this, environment).along_loans([](Item, const Items&) { return true; });
  }
  tidy(environment);  // In a diamond, one edge ends up inside the merged abstraction.
  if (log_.merges > before) trace("reduce", environment);
}

void Joiner::collapse(Environment& environment) {
  Merges(*this, environment).along_loans([](Item item, const Items&) { return item.marker != Marker::none; });
  Merges(*this, environment).across_markers();
  // The markers that are left are on shared items, or on a pair inside one abstraction.
  for (Entry& entry : environment.entries) {
    for (Item item : std::exchange(entry.items, {})) entry.items.insert(item.marked(Marker::none));
  }
}

void Joiner::shorten_chains(Environment& environment) {
  tidy(environment);
  for (Entry& entry : environment.entries) entry.is_fixed = false;
  convert(environment);
  Merges(*this, environment).along_loans([](Item, const Items& lender) { return has_one_loan(lender); });
  tidy(environment);
}

}  // namespace miser::borrow
